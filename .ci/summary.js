// Prints the last line of a CI run. A failed check, or a test run that broke down, counts as a failure.
import { existsSync, readFileSync } from "node:fs";

const [testStatus, failedChecks, ...paths] = process.argv.slice(2);
const reports = paths.filter(existsSync).map((path) => JSON.parse(readFileSync(path, "utf8") || "{}"));
const total = (field) => reports.reduce((sum, report) => sum + (report[field] ?? 0), 0);
const failed = Math.max(total("numFailedTests"), testStatus === "0" ? 0 : 1) + Number(failedChecks);
console.log(`${total("numPassedTests")} passed, ${failed} failed`);
process.exitCode = failed === 0 ? 0 : 1;

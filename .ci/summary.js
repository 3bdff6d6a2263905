// Prints the last line of a CI run. A failed check, or a test run that broke down, counts as a failure.
import { readFileSync } from "node:fs";

const [testStatus, failedChecks, path] = process.argv.slice(2);
const { numPassedTests = 0, numFailedTests = 0 } = JSON.parse(readFileSync(path, "utf8") || "{}");
const failed = Math.max(numFailedTests, testStatus === "0" ? 0 : 1) + Number(failedChecks);
console.log(`${numPassedTests} passed, ${failed} failed`);
process.exitCode = failed === 0 ? 0 : 1;

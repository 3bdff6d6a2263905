/** The outcomes' colours are built on Okabe and Ito's, and differ in lightness too. */
export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --ink: #1a1f29; --soft: #596274; --line: #dfe3ea; --bar: #4fb79b;
  --link: #0b62a8; --warn: #fff6dd; --blank: #e3e6ec;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #11141a; --card: #1a1e27; --ink: #e8ebf1; --soft: #9ba5b7; --line: #303746; --bar: #1f8f72;
    --link: #7db8ee; --warn: #3a3114; --blank: #303746;
  }
}
* { box-sizing: border-box; print-color-adjust: exact; }
[hidden] { display: none !important; }
body {
  max-width: 1180px; margin: 0 auto; padding: 0 24px 40px; background: var(--page); color: var(--ink);
  font: 15px/1.45 system-ui, sans-serif; font-variant-numeric: tabular-nums; overflow-wrap: anywhere;
}
h1 { margin: 32px 0 14px; font-size: 28px; letter-spacing: -0.02em; }
h2 { margin: 0; font-size: 20px; }
h3 { margin: 0 0 4px; font-size: 15px; }
small, dt, footer, .lead, .label span { color: var(--soft); }
small { font-size: 12.5px; }
footer { margin-top: 32px; font-size: 13px; }
dd { margin: 0; }
header dl { display: flex; flex-wrap: wrap; gap: 10px 36px; margin: 0 0 14px; }
header dt { font-size: 12px; text-transform: uppercase; letter-spacing: 0.04em; }
header dd { font-size: 17px; font-weight: 600; }
.warnings { margin: 0 0 10px; padding: 10px 14px 10px 30px; border-radius: 8px; background: var(--warn); font-size: 14px; }

nav, nav div { display: flex; flex-wrap: wrap; align-items: center; gap: 8px; }
nav {
  position: sticky; top: 0; z-index: 2; justify-content: space-between; padding: 10px 0;
  border-bottom: 1px solid var(--line); background: var(--page);
}
nav a { margin-right: 10px; color: var(--link); font-weight: 500; text-decoration: none; }
nav a:hover { text-decoration: underline; }
select, dialog button, .changes button {
  padding: 4px 10px; border: 1px solid var(--line); border-radius: 6px; background: var(--card);
  color: inherit; font: inherit; font-size: 14px; cursor: pointer;
}
select { max-width: 230px; }
section { margin-top: 30px; scroll-margin-top: 64px; }
.lead { margin: 2px 0 12px; }
.panel { margin-bottom: 12px; padding: 14px 18px; border: 1px solid var(--line); border-radius: 10px; background: var(--card); }
.row { display: grid; grid-template-columns: 310px minmax(0, 1fr) 220px; gap: 2px 20px; align-items: center; padding: 3px 0; break-inside: avoid; }
.row[data-model]:not([hidden]) ~ .row.first { margin-top: 6px; padding-top: 9px; border-top: 1px solid var(--line); }
.wide { grid-column: 2 / -1; }
.label { font-size: 14px; line-height: 1.3; }
.label span { margin-right: 4px; }
.label b { display: inline-block; font-weight: 600; }
.label small { display: block; font-size: 12px; }
.axis, .heads { padding: 0; color: var(--soft); font-size: 12px; }
.ticks { position: relative; height: 16px; }
.ticks span { position: absolute; transform: translateX(-50%); white-space: nowrap; }

.track {
  position: relative; height: 20px; border-right: 1px solid var(--line);
  background: linear-gradient(90deg, var(--line) 1px, transparent 0) 0 0 / 25% 100%;
}
.track i { position: absolute; }
.bar { inset: 1px auto 1px 0; border-radius: 0 3px 3px 0; background: var(--bar); }
.whisker {
  top: calc(50% - 4px); height: 8px; border: solid var(--ink); border-width: 0 1px;
  background: linear-gradient(var(--ink) 0 0) center / 100% 2px no-repeat;
}
.before { top: calc(50% - 5px); width: 10px; height: 10px; margin-left: -5px; border: 2px solid var(--ink); background: var(--card); transform: rotate(45deg); }
.figures { display: grid; grid-template-columns: 58px 88px 1fr; align-items: baseline; text-align: right; white-space: nowrap; }
.figures span { font-size: 14px; }
.signed::after { content: ""; position: absolute; inset: -3px 50% -3px auto; border-right: 1px solid var(--soft); }
#differences .figures { grid-template-columns: 54px 112px 1fr; }
.row.sweep { display: block; }
.sweep > svg { display: block; width: 100%; max-width: 720px; }
.sweep svg { fill: none; stroke-width: 2; }
.sweep text { fill: var(--soft); font-size: 12px; }
.sweep text:not([text-anchor]) { text-anchor: middle; }
.sweep .rule { stroke: var(--line); stroke-width: 1; }
.tiers { display: grid; grid-template-columns: repeat(auto-fit, minmax(110px, 1fr)); gap: 6px 20px; }
.tier { padding-bottom: 3px; font-size: 14px; white-space: nowrap; }
.tier.none { color: var(--soft); font-size: 12.5px; }
.tier .track { height: 10px; border: 0; border-radius: 2px; background: var(--blank); }
.tier .bar { inset-block: 0; }
.tier .whisker { top: 2px; height: 6px; }
.tier .before { display: none; }

.solved { background: #0a8263; color: #fff; }
.wrong_output { background: #f2c169; color: #1a1f29; }
.compile_error { background: #d596bd; color: #1a1f29; }
.runtime_error { background: #c4500a; color: #fff; }
.timeout_error { background: #8fcbee; color: #1a1f29; }
.internal_error { background: #7a1230; color: #fff; }
.empty_reply { background: #a89f8a; color: #1a1f29; }
.truncated { background: #2a62ad; color: #fff; }
.refused { background: #6a45a0; color: #fff; }
.skipped { background: #687184; color: #fff; }
.unreached { background: var(--blank); color: var(--ink); }
.service_error { background: repeating-linear-gradient(45deg, #c3c9d4 0 2px, #f3f4f7 0 4px); color: #000; }
.pending { background: repeating-linear-gradient(-45deg, #a9d6f1 0 2px, #f3f4f7 0 4px); color: #000; }
.changed { box-shadow: inset 0 0 0 2px var(--ink); }
.legend { display: flex; flex-wrap: wrap; gap: 4px 16px; margin: 0 0 12px; font-size: 13.5px; }
.key { white-space: nowrap; }
.key i { display: inline-block; width: 12px; height: 12px; margin-right: 6px; border-radius: 3px; vertical-align: -1px; }
.stack { display: flex; gap: 1px; overflow: hidden; border-radius: 4px; font-size: 12px; line-height: 22px; }
.stack span { flex-basis: 0; padding: 0 2px; text-align: center; white-space: nowrap; }
.squares { display: flex; flex-wrap: wrap; gap: 4px 10px; }
.squares div { display: flex; flex-wrap: wrap; gap: 1px; }
.squares button { width: 8px; height: 20px; padding: 0; border: 0; border-radius: 2px; cursor: pointer; }
.squares button:hover, .squares button:focus-visible { z-index: 1; outline: 2px solid var(--ink); }
.changes { display: flex; flex-wrap: wrap; align-items: center; gap: 4px; padding: 2px 0; font-size: 14px; }
.changes > span { margin-right: 8px; }
.changes button { padding: 2px 6px; font-size: 13px; }
.changes button:hover { border-color: var(--soft); }

dialog { width: min(860px, 100vw - 24px); max-width: none; padding: 0; border: 1px solid var(--line); border-radius: 12px; background: var(--card); color: inherit; }
dialog::backdrop { background: #0008; }
dialog form { position: sticky; top: 0; display: flex; justify-content: space-between; align-items: center; gap: 12px; padding: 16px 20px 10px; background: var(--card); }
dialog button { flex: none; }
dialog dl { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: 6px 16px; align-items: baseline; margin: 0; padding: 0 20px 20px; }
dd:is(.Input, .Expected, .Printed, .Error, .Program) { font: 13px/1.4 ui-monospace, monospace; white-space: pre-wrap; }
.Program { grid-column: 1 / -1; }
dd.Program { padding: 12px; border-radius: 8px; background: var(--page); overflow-x: auto; line-break: anywhere; }
.grid dd.Program { white-space: pre; }

@media (max-width: 860px) {
  body { padding: 0 12px 24px; }
  nav { position: static; }
  nav div:last-child { width: 100%; }
  select { flex: 1 1 140px; min-width: 0; max-width: none; }
  section { scroll-margin-top: 12px; }
  .panel { padding: 12px; }
  .row { grid-template-columns: minmax(0, 1fr); padding: 6px 0; }
  .wide { grid-column: 1; }
  .heads { display: none; }
  .axis { padding: 0; }
  .ticks span:first-child { transform: none; }
  .ticks span:last-child { transform: translateX(-100%); }
  .figures { display: flex; gap: 12px; }
  .tier::before { content: attr(data-tier); display: block; color: var(--soft); font-size: 12px; white-space: normal; }
  .squares button { width: 15px; height: 24px; }
}
@media print {
  nav { display: none; }
}
`;

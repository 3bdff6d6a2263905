/**
 * What every module holds beside the program. Memory:
 *
 *     0         96      4192     8288
 *     | syscall | input | output | constants | arrays →
 *
 * An array is a block of 32-bit elements. One that is full moves to a block twice the size.
 */

const BUFFER_BYTES = 4096;
/** The arguments of `poll_oneoff`. Those of the other calls lie below. */
const [SUBSCRIPTION, EVENT] = [16, 64];
const INPUT = 96;
const OUTPUT = INPUT + BUFFER_BYTES;
const MESSAGE = OUTPUT + BUFFER_BYTES;
const PAGE_BYTES = 65536;
const CHARACTER_DEVICE = 2;
const NOT_READY = 6;
const INTERRUPTED = 27;
const OUT_OF_MEMORY = "error: out of memory\n";

/** Where the program's texts and constant arrays begin. */
export const CONSTANTS = MESSAGE + 32;

/** The text of the imports, the memory and the shared functions. `constants` goes at `CONSTANTS`. */
export function supportText(constants: readonly number[]): string {
  const free = Math.ceil((CONSTANTS + constants.length) / 4) * 4;
  return `
(import "wasi_snapshot_preview1" "fd_read" (func $fd_read (param i32 i32 i32 i32) (result i32)))
(import "wasi_snapshot_preview1" "fd_write" (func $fd_write (param i32 i32 i32 i32) (result i32)))
(import "wasi_snapshot_preview1" "fd_fdstat_get" (func $fd_fdstat_get (param i32 i32) (result i32)))
(import "wasi_snapshot_preview1" "poll_oneoff" (func $poll_oneoff (param i32 i32 i32 i32) (result i32)))
(import "wasi_snapshot_preview1" "proc_exit" (func $proc_exit (param i32)))
(memory (export "memory") ${Math.ceil(free / PAGE_BYTES)})
(data (i32.const ${MESSAGE}) "${escaped([...new TextEncoder().encode(OUT_OF_MEMORY)])}")
(data (i32.const ${CONSTANTS}) "${escaped(constants)}")
(global $free (mut i32) (i32.const ${free}))
(global $input_at (mut i32) (i32.const 0))
(global $input_end (mut i32) (i32.const 0))
(global $output_end (mut i32) (i32.const ${OUTPUT}))
(global $ticks (mut i32) (i32.const 0))
;; A line feed at a terminal, and otherwise no byte.
(global $flush_after (mut i32) (i32.const -1))

(func (export "_start")
  (drop (call $fd_fdstat_get (i32.const 1) (i32.const 0)))
  (if (i32.eq (i32.load8_u (i32.const 0)) (i32.const ${CHARACTER_DEVICE}))
    (then (global.set $flush_after (i32.const 10))))
  (call $main)
  (call $flush))

(func $exit (param $status i32)
  (call $flush)
  (call $proc_exit (local.get $status))
  (unreachable))

;; Gives the bytes moved. A stream that is not ready is waited for, and one that fails ends the program.
(func $transfer (param $fd i32) (param $start i32) (param $length i32) (result i32)
  (local $errno i32)
  (i32.store (i32.const 0) (local.get $start))
  (i32.store (i32.const 4) (local.get $length))
  (loop $again
    (local.set $errno
      (if (result i32) (local.get $fd)
        (then (call $fd_write (local.get $fd) (i32.const 0) (i32.const 1) (i32.const 8)))
        (else (call $fd_read (i32.const 0) (i32.const 0) (i32.const 1) (i32.const 8)))))
    (if (i32.eq (local.get $errno) (i32.const ${NOT_READY}))
      (then
        ;; The event is 1 for reading, and 2 for writing.
        (i32.store8 (i32.const ${SUBSCRIPTION + 8}) (select (i32.const 2) (i32.const 1) (local.get $fd)))
        (i32.store (i32.const ${SUBSCRIPTION + 16}) (local.get $fd))
        (drop (call $poll_oneoff (i32.const ${SUBSCRIPTION}) (i32.const ${EVENT}) (i32.const 1) (i32.const 8)))
        (br $again)))
    (br_if $again (i32.eq (local.get $errno) (i32.const ${INTERRUPTED}))))
  (if (local.get $errno) (then (call $proc_exit (i32.const 1))))
  (i32.load (i32.const 8)))

(func $flush
  (local $at i32)
  (local.set $at (i32.const ${OUTPUT}))
  (loop $rest
    (if (i32.lt_u (local.get $at) (global.get $output_end))
      (then
        (local.set $at
          (i32.add
            (local.get $at)
            (call $transfer (i32.const 1) (local.get $at) (i32.sub (global.get $output_end) (local.get $at)))))
        (br $rest))))
  (global.set $output_end (i32.const ${OUTPUT})))

;; Flushes at every 65,536th call.
(func $tick
  (global.set $ticks (i32.add (global.get $ticks) (i32.const 65536)))
  (if (i32.eqz (global.get $ticks)) (then (call $flush))))

(func $write_byte (param $byte i32)
  (i32.store8 (global.get $output_end) (local.get $byte))
  (global.set $output_end (i32.add (global.get $output_end) (i32.const 1)))
  (if
    (i32.or
      (i32.eq (global.get $output_end) (i32.const ${OUTPUT + BUFFER_BYTES}))
      (i32.eq (local.get $byte) (global.get $flush_after)))
    (then (call $flush))))

(func $write_text (param $at i32) (param $end i32)
  (loop $bytes
    (if (i32.lt_u (local.get $at) (local.get $end))
      (then
        (call $write_byte (i32.load8_u (local.get $at)))
        (local.set $at (i32.add (local.get $at) (i32.const 1)))
        (br $bytes)))))

(func $read_byte (result i32)
  (if (i32.eq (global.get $input_at) (global.get $input_end))
    (then
      (call $flush)
      (global.set $input_at (i32.const 0))
      (global.set $input_end (call $transfer (i32.const 0) (i32.const ${INPUT}) (i32.const ${BUFFER_BYTES})))
      (if (i32.eqz (global.get $input_end)) (then (return (i32.const 0))))))
  (global.set $input_at (i32.add (global.get $input_at) (i32.const 1)))
  (i32.load8_u offset=${INPUT - 1} (global.get $input_at)))

;; Gives a block of $room elements that starts with those of the old one. The last block grows in place.
(func $enlarge (param $old i32) (param $old_room i32) (param $room i32) (result i32)
  (local $start i32) (local $end i64) (local $lacking i32)
  (local.set $start
    (select (local.get $old) (global.get $free)
      (i32.eq (i32.add (local.get $old) (i32.shl (local.get $old_room) (i32.const 2))) (global.get $free))))
  (local.set $end
    (i64.add (i64.extend_i32_u (local.get $start)) (i64.shl (i64.extend_i32_u (local.get $room)) (i64.const 2))))
  (local.set $lacking
    (i32.sub (i32.wrap_i64 (i64.shr_u (local.get $end) (i64.const 16))) (i32.sub (memory.size) (i32.const 1))))
  (if (i32.gt_s (local.get $lacking) (i32.const 0))
    (then
      (if (i32.lt_s (memory.grow (local.get $lacking)) (i32.const 0))
        (then
          (call $flush)
          (drop (call $transfer (i32.const 2) (i32.const ${MESSAGE}) (i32.const ${OUT_OF_MEMORY.length})))
          (call $exit (i32.const 1))))))
  (global.set $free (i32.wrap_i64 (local.get $end)))
  (memory.copy (local.get $start) (local.get $old) (i32.shl (local.get $old_room) (i32.const 2)))
  (local.get $start))
`;
}

function escaped(bytes: readonly number[]): string {
  return bytes.map((byte) => `\\${byte.toString(16).padStart(2, "0")}`).join("");
}

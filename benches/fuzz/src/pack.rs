#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| throng_fuzz_targets::pack(input));

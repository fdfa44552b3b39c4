//! The Throng client SDK behind a C ABI. `include/throng.h` is generated from this, and `docs/build-a-game/c.md`
//! is the guide.
//!
//! A pointer that may be null is an `Option`, and a handle's owner holds its `Box`. So C's side of
//! the bargain is that of any such pointer, and what needs more than that is in `boundary.rs`.

#![allow(unsafe_code, reason = "every export has `no_mangle`")]

mod account;
mod boundary;
mod client;
mod event;
mod failure;
mod updates;
mod view;

/// The library's release, such as `0.1.0`. The text is never freed.
#[unsafe(no_mangle)]
pub extern "C" fn throng_version() -> *const std::ffi::c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_header_is_up_to_date() {
        let (folder, mut header) = (std::path::Path::new(env!("CARGO_MANIFEST_DIR")), Vec::new());
        let builder =
            cbindgen::Builder::new().with_config(cbindgen::Config::from_root_or_default(folder));
        builder
            .with_src(folder.join("src/lib.rs"))
            .generate()
            .expect("it parses")
            .write(&mut header);
        let file = folder.join("include/throng.h");
        if std::env::var_os("THRONG_UPDATE_DOCS").is_some() {
            std::fs::write(&file, &header).expect("it is writable");
        }
        assert!(
            std::fs::read(file).is_ok_and(|it| it == header),
            "run this test with THRONG_UPDATE_DOCS=1"
        );
    }
}

//! Takes a file of definitions and some scripts, and fails if Luau finds fault with any.

use std::error::Error;
use std::fs::read_to_string;

fn main() -> Result<(), Box<dyn Error>> {
    let (mut checker, mut paths) = (luau_analyze::Checker::new()?, std::env::args().skip(1));
    checker.add_definitions(&read_to_string(paths.next().ok_or("name the definitions")?)?)?;
    let mut problems = 0;
    for path in paths {
        for error in checker.check(&read_to_string(&path)?)?.errors() {
            eprintln!("{path}:{}: {}", error.line + 1, error.message);
            problems += 1;
        }
    }
    if problems == 0 { Ok(()) } else { Err(format!("{problems} type errors").into()) }
}

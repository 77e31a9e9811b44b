//! Runs the example client under acreplay: `acreplay fuzz --client target/release/example-client`.

mod adapter;
mod protocol;

use std::process::ExitCode;

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let mistake = match arguments.as_slice() {
        [] => false,
        [flag] if flag == "--mistake" => true,
        _ => {
            eprintln!("usage: example-client [--mistake]");
            return ExitCode::from(2);
        }
    };
    match protocol::serve(adapter::ExampleAdapter::new(mistake)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("example-client: {error}");
            ExitCode::FAILURE
        }
    }
}

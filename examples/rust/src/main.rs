//! Runs the example client under acreplay: `acreplay fuzz --client target/release/example-client`.

mod adapter;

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
    match adapter::serve(|| example_client::Client::new(mistake)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("example-client: {error}");
            ExitCode::FAILURE
        }
    }
}

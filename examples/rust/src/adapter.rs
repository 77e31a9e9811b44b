//! The client's end of acreplay's protocol (docs/protocol.md).
//!
//! To test your own client, copy this file and change `hello`, `take_step` and `state`.

use std::error::Error;
use std::io::{self, BufRead, Write};
use std::time::Duration;

use example_client::{Client, Object, Place};
use serde_json::{json, Map, Value};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Answers each line of stdin with one line on stdout, until stdin closes.
pub fn serve(new_client: impl Fn() -> Client) -> io::Result<()> {
    let mut client = new_client();
    let mut stdout = io::stdout().lock();
    for line in io::stdin().lock().lines() {
        let answer = answer(&line?, &mut client, &new_client)
            .unwrap_or_else(|error| json!({"error": error.to_string()}).to_string());
        writeln!(stdout, "{answer}")?;
        stdout.flush()?;
    }
    Ok(())
}

fn answer(line: &str, client: &mut Client, new_client: impl Fn() -> Client) -> Result<String> {
    let request: Value = serde_json::from_str(line)?;
    match request["op"].as_str() {
        Some("hello") => Ok(hello().to_string()),
        Some("run") => {
            let mut states = Vec::new();
            for step in request["steps"].as_array().ok_or("run lacks steps")? {
                if step["reset"] == true {
                    *client = new_client();
                } else if step["state"] == true {
                    states.push(state(client).to_string());
                } else {
                    take_step(client, step)?;
                }
            }
            Ok(format!(r#"{{"states":[{}]}}"#, states.join(",")))
        }
        _ => Err(format!("unknown op {}", request["op"]).into()),
    }
}

/// Names only what the client has. With no physics it has no velocity, and its poses are the last that it was told.
fn hello() -> Value {
    json!({
        "protocol": 1,
        "name": concat!("example-client ", env!("CARGO_PKG_VERSION")),
        "reports": [
            "container", "wielder", "location", "stack", "parent", "cell", "origin", "rotation",
            "state", "stamps", "lists", "equipment", "request",
        ],
        "sequences_events": true,
    })
}

/// Any other step, such as `end_frame`, means nothing to this client.
fn take_step(client: &mut Client, step: &Value) -> Result<()> {
    if let Some(seconds) = step["advance"].as_f64() {
        client.advance(Duration::try_from_secs_f64(seconds)?);
    } else if let Some(hex) = step["in"].as_str() {
        client.receive(&from_hex(hex)?);
    } else if let Some(hex) = step["out"].as_str() {
        client.note_sent(&from_hex(hex)?);
    }
    Ok(())
}

fn state(client: &Client) -> Value {
    let objects = client.objects().map(|(id, o)| (key(id), object(o)));
    let lists = client.lists().map(|(id, l)| (key(id), json!({"items": l.items, "packs": l.packs})));
    let equipment = client.equipment().map(|(item, location)| json!({"item": item, "location": location}));
    // json! would copy the large parts.
    let mut state = json!({
        "player": client.player(),
        "request": client.request().map(|item| json!({"item": item})),
    });
    state["objects"] = objects.collect::<Map<_, _>>().into();
    state["lists"] = lists.collect::<Map<_, _>>().into();
    state["equipment"] = equipment.collect();
    state
}

fn object(object: &Object) -> Value {
    let mut fields = json!({
        "container": object.item.container,
        "wielder": object.item.wielder,
        "location": object.item.location,
        "stack": object.item.stack.max(1),
        "parent": object.place.parent().unwrap_or(0),
        "cell": object.place.cell().unwrap_or(0),
        "state": object.state,
        "stamps": object.stamps,
    });
    if let Place::World(pose) = object.place {
        fields["origin"] = json!(pose.origin);
        fields["rotation"] = json!(pose.rotation);
    }
    fields
}

fn key(guid: u32) -> String {
    format!("0x{guid:08X}")
}

fn from_hex(hex: &str) -> Result<Vec<u8>> {
    let byte = |at| Ok(u8::from_str_radix(hex.get(at..at + 2).ok_or("bad hex")?, 16)?);
    (0..hex.len()).step_by(2).map(byte).collect()
}

//! The client's end of acreplay's protocol (docs/protocol.md). Copy this file as it is, and implement [`Adapter`].
//!
//! An adapter always shows its whole state. This file works out what changed, passes idle frames, and lists the
//! messages that the client could not parse.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Write as _;
use std::io::{self, BufRead, Write};
use std::time::Duration;

use serde_json::{json, Map, Value};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// What acreplay needs of a client.
pub trait Adapter {
    /// The keys of hello that describe the client, such as `name` and `reports`.
    fn hello(&self) -> Value;
    /// Forgets everything. `player` is who will log in, or 0.
    fn reset(&mut self, player: u32);
    /// Lets time pass.
    fn advance(&mut self, time: Duration);
    /// Handles one whole message from the server, and returns false if it could not be parsed.
    fn receive(&mut self, message: &[u8]) -> bool;
    /// All that the client knows now.
    fn state(&self) -> State;
    /// Behaves as if the client had just sent this message.
    fn note_sent(&mut self, _message: &[u8]) {}
    /// Takes an input of a kind that hello lists.
    fn input(&mut self, _input: &Value) {}
    /// Does what follows a frame's messages.
    fn end_frame(&mut self) {}
    /// Hands over the messages that the client has sent since the last call.
    fn take_sent(&mut self) -> Vec<Vec<u8>> {
        Vec::new()
    }
}

/// A client's state. Only what hello's `reports` names is read, so leave the rest at its default.
#[derive(Default, PartialEq)]
pub struct State {
    pub player: u32,
    /// The known objects in any order, the player included.
    pub objects: Vec<Object>,
    /// The items and the packs of each container.
    pub lists: BTreeMap<u32, (Vec<u32>, Vec<u32>)>,
    /// Each wielded item and its location, the latest first.
    pub equipment: Vec<(u32, u32)>,
    /// The item of the outstanding request.
    pub request: Option<u32>,
}

/// A known object.
#[derive(Default, PartialEq)]
pub struct Object {
    pub guid: u32,
    pub container: u32,
    pub wielder: u32,
    pub location: u32,
    pub stack: u32,
    pub parent: u32,
    /// 0 unless the object is in the world by itself: an attached object has no cell.
    pub cell: u32,
    pub origin: [f32; 3],
    pub rotation: [f32; 4],
    pub velocity: [f32; 3],
    pub state: u32,
    pub stamps: [Option<u16>; 9],
}

/// Answers each line of stdin with one line on stdout, until stdin closes.
pub fn serve(adapter: impl Adapter) -> io::Result<()> {
    let mut server = Server { adapter, shown: None, changes_only: false };
    let mut stdout = io::stdout().lock();
    for line in io::stdin().lock().lines() {
        let answer = server.answer(&line?).unwrap_or_else(|error| json!({"error": error.to_string()}).to_string());
        writeln!(stdout, "{answer}")?;
        stdout.flush()?;
    }
    Ok(())
}

struct Server<A> {
    adapter: A,
    /// The last state given, or none if the next must be whole.
    shown: Option<State>,
    changes_only: bool,
}

#[derive(Default)]
struct Answer {
    states: Vec<String>,
    sent: Vec<Value>,
    unparsed: Vec<usize>,
}

impl<A: Adapter> Server<A> {
    fn answer(&mut self, line: &str) -> Result<String> {
        let request: Value = serde_json::from_str(line)?;
        match request["op"].as_str() {
            Some("hello") => {
                let mut hello = self.adapter.hello();
                hello["protocol"] = json!(1);
                hello["changes"] = json!(true);
                hello["idles"] = json!(true);
                Ok(hello.to_string())
            }
            Some("run") => {
                self.changes_only = request["changes"] == true;
                let mut answer = Answer::default();
                for (index, step) in request["steps"].as_array().ok_or("run lacks steps")?.iter().enumerate() {
                    self.take_step(index, step, &mut answer)?;
                    let sent = self.adapter.take_sent();
                    answer.sent.extend(sent.iter().map(|message| json!({"step": index, "out": to_hex(message)})));
                }
                let (states, sent, unparsed) = (answer.states.join(","), json!(answer.sent), json!(answer.unparsed));
                Ok(format!(r#"{{"states":[{states}],"sent":{sent},"unparsed":{unparsed}}}"#))
            }
            _ => Err(format!("unknown op {}", request["op"]).into()),
        }
    }

    fn take_step(&mut self, index: usize, step: &Value, answer: &mut Answer) -> Result<()> {
        if step["state"] == true {
            let now = self.look();
            answer.states.push(self.show(now).to_string());
        } else if let Some(seconds) = step["advance"].as_f64() {
            self.adapter.advance(Duration::try_from_secs_f64(seconds)?);
        } else if step["end_frame"] == true {
            self.adapter.end_frame();
        } else if let Some(hex) = step["in"].as_str() {
            let message = from_hex(hex)?;
            if ends_session(&message) {
                self.shown = None;
            }
            if !self.adapter.receive(&message) {
                answer.unparsed.push(index);
            }
        } else if let Some(hex) = step["out"].as_str() {
            self.adapter.note_sent(&from_hex(hex)?);
        } else if let (Some(seconds), Some(frames)) = (step["idle"].as_f64(), step["frames"].as_u64()) {
            self.idle(index, Duration::try_from_secs_f64(seconds)?, frames, answer);
        } else if step["input"].is_object() {
            self.adapter.input(&step["input"]);
        } else if step["reset"] == true {
            let player = step["player"].as_str().unwrap_or("0").trim_start_matches("0x");
            self.adapter.reset(u32::from_str_radix(player, 16)?);
            self.shown = None;
        }
        Ok(())
    }

    /// Passes empty frames, with a state wherever something changed or was sent.
    fn idle(&mut self, index: usize, length: Duration, frames: u64, answer: &mut Answer) {
        for frame in 0..frames {
            for ended in [false, true] {
                if ended {
                    self.adapter.end_frame();
                } else {
                    self.adapter.advance(length);
                }
                let (now, sent) = (self.look(), self.adapter.take_sent());
                if self.shown.as_ref() != Some(&now) || !sent.is_empty() {
                    let mut state = self.show(now);
                    state["idle_step"] = json!(index);
                    state["frame"] = json!(frame);
                    state["ended"] = json!(ended);
                    state["sent"] = sent.iter().map(|message| json!({"out": to_hex(message)})).collect();
                    answer.states.push(state.to_string());
                }
            }
        }
    }

    fn look(&self) -> State {
        let mut state = self.adapter.state();
        state.objects.sort_unstable_by_key(|object| object.guid);
        state
    }

    /// Spells a state: whole, or as its changes since the last.
    fn show(&mut self, now: State) -> Value {
        let before = self.shown.take().filter(|_| self.changes_only);
        let mut state = json!({"player": now.player, "request": now.request.map(|item| json!({"item": item}))});
        state["changes"] = json!(before.is_some());
        if before.as_ref().is_none_or(|before| before.equipment != now.equipment) {
            state["equipment"] = now.equipment.iter().map(|(item, at)| json!({"item": item, "location": at})).collect();
        }
        let before = before.unwrap_or_default();

        let objects = now.objects.iter().filter(|object| before.object(object.guid) != Some(object));
        state["objects"] = objects.map(|object| (key(object.guid), object.to_json())).collect::<Map<_, _>>().into();
        state["gone"] = before.objects.iter().map(|object| object.guid).filter(|&g| now.object(g).is_none()).collect();

        let lists = now.lists.iter().filter(|(guid, lists)| before.lists.get(guid) != Some(lists));
        let lists = lists.map(|(&guid, (items, packs))| (key(guid), json!({"items": items, "packs": packs})));
        state["lists"] = lists.collect::<Map<_, _>>().into();
        state["lists_gone"] = before.lists.keys().copied().filter(|guid| !now.lists.contains_key(guid)).collect();

        self.shown = Some(now);
        state
    }
}

impl State {
    fn object(&self, guid: u32) -> Option<&Object> {
        self.objects.binary_search_by_key(&guid, |object| object.guid).ok().map(|at| &self.objects[at])
    }
}

impl Object {
    fn to_json(&self) -> Value {
        json!({
            "container": self.container, "wielder": self.wielder, "location": self.location, "stack": self.stack,
            "parent": self.parent, "cell": self.cell, "origin": self.origin, "rotation": self.rotation,
            "velocity": self.velocity, "state": self.state, "stamps": self.stamps,
        })
    }
}

fn ends_session(message: &[u8]) -> bool {
    const LOG_OFF: u32 = 0xF653;
    const SERVER_READY: u32 = 0xF7DF;
    matches!(message.first_chunk().copied().map(u32::from_le_bytes), Some(LOG_OFF | SERVER_READY))
}

fn key(guid: u32) -> String {
    format!("0x{guid:08X}")
}

fn from_hex(hex: &str) -> Result<Vec<u8>> {
    let byte = |at| Ok(u8::from_str_radix(hex.get(at..at + 2).ok_or("bad hex")?, 16)?);
    (0..hex.len()).step_by(2).map(byte).collect()
}

fn to_hex(bytes: &[u8]) -> String {
    bytes.iter().fold(String::new(), |mut hex, byte| {
        let _ = write!(hex, "{byte:02x}"); // a string cannot fail
        hex
    })
}

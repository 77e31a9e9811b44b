//! The client's end of acreplay's protocol (docs/reference/protocol.md). Copy this file as it is, and implement [`Adapter`].
//!
//! An adapter always shows its whole state. This file works out what changed, passes idle frames, and lists the
//! messages that the client could not parse.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::{Debug, Write as _};
use std::io::{self, BufRead, Write};
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::time::Duration;

use serde_json::{json, to_writer, Value};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// A message with which to find out whether an adapter has a `parse`.
const PLAYER_CREATE: [u8; 8] = [0x46, 0xF7, 0, 0, 1, 0, 0, 0x50];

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
    /// A number that changes whenever the state may have. It saves asking for the state after every empty frame.
    fn revision(&self) -> Option<u64> {
        None
    }
    /// Parses one whole message from the server, and changes nothing. It is all that `acreplay conform parser` needs.
    fn parse(&self, _message: &[u8]) -> Parsed {
        Parsed::NotOffered
    }
}

/// What the client's parser made of a message. Any `Option` or `Result` of something that is `Debug` converts to it.
#[allow(dead_code)] // an adapter need not make every one
pub enum Parsed {
    /// Any text that shows the values that were read.
    Dump(String),
    /// Why the parser turned the message down.
    Error(String),
    /// The client does not know this kind of message.
    Unknown,
    /// The adapter has no `parse` of its own.
    NotOffered,
}

impl<T: Debug> From<Option<T>> for Parsed {
    fn from(parsed: Option<T>) -> Self {
        parsed.map_or_else(|| Parsed::Error("it gave None".into()), |value| Parsed::Dump(format!("{value:?}")))
    }
}

impl<T: Debug, E: Debug> From<std::result::Result<T, E>> for Parsed {
    fn from(parsed: std::result::Result<T, E>) -> Self {
        parsed.map_or_else(|error| Parsed::Error(format!("{error:?}")), |value| Parsed::Dump(format!("{value:?}")))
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

/// A known object. A field that is `None` is sent as null, and is not judged in that state.
#[derive(Default, PartialEq)]
pub struct Object {
    pub guid: u32,
    pub container: Option<u32>,
    pub wielder: Option<u32>,
    pub location: Option<u32>,
    pub stack: Option<u32>,
    pub parent: Option<u32>,
    /// 0 unless the object is in the world by itself: an attached object has no cell.
    pub cell: Option<u32>,
    pub origin: Option<[f32; 3]>,
    pub rotation: Option<[f32; 4]>,
    pub velocity: Option<[f32; 3]>,
    pub state: Option<u32>,
    pub stamps: [Option<u16>; 9],
}

/// Answers each line of stdin with one line on stdout, until stdin closes.
pub fn serve(adapter: impl Adapter) -> io::Result<()> {
    let mut server = Server { adapter, shown: None, revision: None, changes_only: false };
    let mut stdout = io::stdout().lock();
    for line in io::stdin().lock().lines() {
        let mut answer = server.answer(&line?).unwrap_or_else(|e| json!({"error": e.to_string()}).to_string().into());
        answer.push(b'\n');
        stdout.write_all(&answer)?;
        stdout.flush()?;
    }
    Ok(())
}

struct Server<A> {
    adapter: A,
    /// The last state given, or none if the next must be whole.
    shown: Option<State>,
    /// The adapter's revision when it was last asked for its state.
    revision: Option<u64>,
    changes_only: bool,
}

/// An answer in the making. States are most of it, so they are written as text at once.
#[derive(Default)]
struct Answer {
    text: Vec<u8>,
    sent: Vec<Value>,
    unparsed: Vec<usize>,
}

impl<A: Adapter> Server<A> {
    fn answer(&mut self, line: &str) -> Result<Vec<u8>> {
        let request: Value = serde_json::from_str(line)?;
        match request["op"].as_str() {
            Some("hello") => {
                let mut hello = self.adapter.hello();
                hello["protocol"] = json!(1);
                hello["changes"] = json!(true);
                hello["idles"] = json!(true);
                hello["dumps"] = json!(!matches!(self.parse(&PLAYER_CREATE), Parsed::NotOffered));
                Ok(hello.to_string().into())
            }
            Some("run") => {
                self.changes_only = request["changes"] == true;
                let mut answer = Answer { text: br#"{"states":["#.into(), ..Answer::default() };
                for (index, step) in request["steps"].as_array().ok_or("run lacks steps")?.iter().enumerate() {
                    self.take_step(index, step, &mut answer)?;
                    let sent = self.adapter.take_sent();
                    answer.sent.extend(sent.iter().map(|message| json!({"step": index, "out": to_hex(message)})));
                }
                close(&mut answer.text, b']');
                write!(answer.text, r#""sent":{},"unparsed":{}}}"#, json!(answer.sent), json!(answer.unparsed))?;
                Ok(answer.text)
            }
            Some("parse") => {
                let mut parsed = Vec::new();
                for hex in request["messages"].as_array().ok_or("parse lacks messages")? {
                    parsed.push(match self.parse(&from_hex(hex.as_str().ok_or("a message is hex")?)?) {
                        Parsed::Dump(text) => json!({"dump": text}),
                        Parsed::Error(text) => json!({"error": text}),
                        Parsed::Unknown | Parsed::NotOffered => Value::Null,
                    });
                }
                Ok(json!({"parsed": parsed}).to_string().into())
            }
            _ => Err(format!("unknown op {}", request["op"]).into()),
        }
    }

    /// A panic is one message's error, which saves starting the program again.
    fn parse(&self, message: &[u8]) -> Parsed {
        catch_unwind(AssertUnwindSafe(|| self.adapter.parse(message))).unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Parsed::Error(format!("it panicked: {}", text.unwrap_or_default()))
        })
    }

    fn take_step(&mut self, index: usize, step: &Value, answer: &mut Answer) -> Result<()> {
        for (key, value) in step.as_object().into_iter().flatten() {
            match (key.as_str(), value) {
                ("state", Value::Bool(true)) => {
                    let changed = self.look();
                    self.show(changed, &mut answer.text)?;
                    close(&mut answer.text, b'}');
                }
                ("advance", _) => self.adapter.advance(duration(value)?),
                ("end_frame", Value::Bool(true)) => self.adapter.end_frame(),
                ("in", Value::String(hex)) => {
                    let message = from_hex(hex)?;
                    if ends_session(&message) {
                        self.shown = None;
                    }
                    if !self.adapter.receive(&message) {
                        answer.unparsed.push(index);
                    }
                }
                ("out", Value::String(hex)) => self.adapter.note_sent(&from_hex(hex)?),
                ("idle", _) => {
                    let frames = step["frames"].as_u64().ok_or("idle lacks frames")?;
                    self.idle(index, duration(value)?, frames, &mut answer.text)?;
                }
                ("input", Value::Object(_)) => self.adapter.input(value),
                ("reset", Value::Bool(true)) => {
                    let player = step["player"].as_str().unwrap_or("0").trim_start_matches("0x");
                    self.adapter.reset(u32::from_str_radix(player, 16)?);
                    self.shown = None;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Passes empty frames, with a state wherever something changed or was sent.
    fn idle(&mut self, index: usize, length: Duration, frames: u64, text: &mut Vec<u8>) -> Result<()> {
        for frame in 0..frames {
            for ended in [false, true] {
                if ended {
                    self.adapter.end_frame();
                } else {
                    self.adapter.advance(length);
                }
                let (changed, sent) = (self.look(), self.adapter.take_sent());
                if changed.is_some() || !sent.is_empty() {
                    let sent: Value = sent.iter().map(|message| json!({"out": to_hex(message)})).collect();
                    self.show(changed, text)?;
                    write!(text, r#""idle_step":{index},"frame":{frame},"ended":{ended},"sent":{sent}}},"#)?;
                }
            }
        }
        Ok(())
    }

    /// Returns the client's state, unless it is the one that was shown last.
    fn look(&mut self) -> Option<State> {
        let before = std::mem::replace(&mut self.revision, self.adapter.revision());
        if self.shown.is_some() && before.is_some() && before == self.revision {
            return None;
        }
        let mut state = self.adapter.state();
        state.objects.sort_unstable_by_key(|object| object.guid);
        Some(state).filter(|state| self.shown.as_ref() != Some(state))
    }

    /// Writes what `look` saw, whole or as its changes since the last state, and leaves it open for more keys.
    fn show(&mut self, changed: Option<State>, text: &mut Vec<u8>) -> Result<()> {
        let now = changed.as_ref().or(self.shown.as_ref()).ok_or("there is no state to show")?;
        write!(text, r#"{{"player":{},"#, now.player)?;
        if let Some(item) = now.request {
            write!(text, r#""request":{{"item":{item}}},"#)?;
        }
        match self.shown.as_ref().filter(|_| self.changes_only) {
            Some(before) => {
                text.extend(br#""changes":true,"#);
                if changed.is_some() {
                    now.write_changes(Some(before), text)?;
                }
            }
            None => now.write_changes(None, text)?,
        }
        if changed.is_some() {
            self.shown = changed;
        }
        Ok(())
    }
}

impl State {
    /// Writes the parts that differ from an earlier state, or all of them.
    fn write_changes(&self, before: Option<&State>, text: &mut Vec<u8>) -> Result<()> {
        if before.is_none_or(|before| before.equipment != self.equipment) {
            let worn: Value = self.equipment.iter().map(|(item, at)| json!({"item": item, "location": at})).collect();
            write!(text, r#""equipment":{worn},"#)?;
        }
        let nothing = State::default();
        let before = before.unwrap_or(&nothing);

        // Both states have their objects in guid order.
        let (mut earlier, mut gone) = (before.objects.iter().peekable(), Vec::new());
        text.extend(br#""objects":{"#);
        for object in &self.objects {
            while let Some(passed) = earlier.next_if(|old| old.guid < object.guid) {
                gone.push(passed.guid);
            }
            if earlier.next_if(|old| old.guid == object.guid) != Some(object) {
                object.write(text)?;
            }
        }
        close(text, b'}');
        gone.extend(earlier.map(|old| old.guid));

        text.extend(br#""lists":{"#);
        for (guid, (items, packs)) in self.lists.iter().filter(|(guid, lists)| before.lists.get(guid) != Some(lists)) {
            write!(text, r#""0x{guid:08X}":{{"items":{items:?},"packs":{packs:?}}},"#)?;
        }
        close(text, b'}');
        let lists_gone: Vec<_> = before.lists.keys().filter(|guid| !self.lists.contains_key(guid)).collect();
        if !gone.is_empty() || !lists_gone.is_empty() {
            write!(text, r#""gone":{gone:?},"lists_gone":{lists_gone:?},"#)?;
        }
        Ok(())
    }
}

impl Object {
    fn write(&self, text: &mut Vec<u8>) -> Result<()> {
        write!(text, r#""0x{:08X}":{{"#, self.guid)?;
        let numbers = [
            ("container", self.container),
            ("wielder", self.wielder),
            ("location", self.location),
            ("stack", self.stack),
            ("parent", self.parent),
            ("cell", self.cell),
            ("state", self.state),
        ];
        for (key, number) in numbers {
            write!(text, r#""{key}":"#)?;
            to_writer(&mut *text, &number)?;
            text.push(b',');
        }
        text.extend(br#""origin":"#);
        to_writer(&mut *text, &self.origin)?;
        text.extend(br#","rotation":"#);
        to_writer(&mut *text, &self.rotation)?;
        text.extend(br#","velocity":"#);
        to_writer(&mut *text, &self.velocity)?;
        text.extend(br#","stamps":"#);
        to_writer(&mut *text, &self.stamps)?;
        text.extend(b"},");
        Ok(())
    }
}

/// Ends a list or an object whose entries each end with a comma, and is itself such an entry.
fn close(text: &mut Vec<u8>, bracket: u8) {
    if text.ends_with(b",") {
        text.pop();
    }
    text.extend([bracket, b',']);
}

fn duration(seconds: &Value) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(seconds.as_f64().ok_or("a time is a number")?)?)
}

fn ends_session(message: &[u8]) -> bool {
    const LOG_OFF: u32 = 0xF653;
    const SERVER_READY: u32 = 0xF7DF;
    matches!(message.first_chunk().copied().map(u32::from_le_bytes), Some(LOG_OFF | SERVER_READY))
}

fn from_hex(hex: &str) -> Result<Vec<u8>> {
    let digit = |digit: Option<&u8>| digit.and_then(|&digit| char::from(digit).to_digit(16)).ok_or("bad hex");
    let mut bytes = Vec::with_capacity(hex.len() / 2);
    for pair in hex.as_bytes().chunks(2) {
        bytes.push(u8::try_from(16 * digit(pair.first())? + digit(pair.get(1))?)?);
    }
    Ok(bytes)
}

fn to_hex(bytes: &[u8]) -> String {
    bytes.iter().fold(String::new(), |mut hex, byte| {
        let _ = write!(hex, "{byte:02x}"); // a string cannot fail
        hex
    })
}

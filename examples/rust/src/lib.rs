//! A small Asheron's Call client: an object table and an inventory, fed with wire bytes.
//!
//! It has no socket, clock or physics, and knows nothing of acreplay. Rule ids such as OBJ-2 are those of docs/rules.md.

mod inventory;
mod lifetime;
mod stamps;
mod wire;

use std::collections::BTreeMap;
use std::time::Duration;

pub use inventory::Lists;
pub use wire::{Guid, Item, Pose};

use inventory::Inventory;
use wire::{Action, Inbound, UiMessage, WorldMessage};

/// Decodes a message from the server, for a look at what was read.
pub fn parse(bytes: &[u8]) -> Option<impl std::fmt::Debug> {
    wire::inbound(bytes).filter(|inbound| !matches!(inbound, Inbound::Event { message: UiMessage::Malformed, .. }))
}

/// All that the client knows.
#[derive(Default)]
pub struct Client {
    mistake: bool,
    now: Duration,
    revision: u64,
    player: Guid,
    objects: BTreeMap<Guid, Object>,
    /// World messages that came before PlayerCreate (OBJ-16).
    before_login: Vec<WorldMessage>,
    /// World messages that wait for a guid's description (OBJ-12).
    parked: BTreeMap<Guid, Vec<WorldMessage>>,
    /// The parents of children that were listed but are not yet described (ATT-3).
    awaited_children: BTreeMap<Guid, Guid>,
    deadlines: BTreeMap<Guid, Duration>,
    events: BTreeMap<Guid, Sequencer>,
    inventory: Inventory,
}

/// An object that the server has described.
#[derive(Default)]
pub struct Object {
    /// Who has it, and what kind of thing it is.
    pub item: Item,
    /// Where it is physically, which is independent of who has it.
    pub place: Place,
    /// The physics state word.
    pub state: u32,
    /// The newest stamp of each channel (OBJ-1).
    pub stamps: [u16; 9],
    property_stamps: BTreeMap<wire::Property, u8>,
    out_of_view: bool,
}

/// An object's one place.
#[derive(Clone, Copy, Default)]
pub enum Place {
    /// In a pack, worn, or picked up by somebody else.
    #[default]
    Nowhere,
    /// In the world by itself.
    World(Pose),
    /// Held by another object.
    Attached(Guid),
}

impl Place {
    /// The holder, if it is attached.
    pub fn parent(self) -> Option<Guid> {
        match self {
            Place::Attached(parent) => Some(parent),
            _ => None,
        }
    }

    /// The cell, if it is in the world.
    pub fn cell(self) -> Option<u32> {
        match self {
            Place::World(pose) => Some(pose.cell),
            _ => None,
        }
    }
}

/// Puts one recipient's game events back in number order (ORD-2).
#[derive(Default)]
struct Sequencer {
    last: Option<u32>,
    held: BTreeMap<u32, UiMessage>,
}

impl Sequencer {
    fn hold(&mut self, number: u32, event: UiMessage) {
        if self.last.is_none_or(|last| number > last) {
            self.held.entry(number).or_insert(event);
        }
    }

    fn take_next(&mut self) -> Option<UiMessage> {
        let first = self.held.first_entry()?;
        if *first.key() > self.last.unwrap_or(0).saturating_add(1) {
            return None;
        }
        self.last = Some(*first.key());
        Some(first.remove())
    }
}

impl Client {
    /// With `mistake`, a refusal ends the outstanding request only if it names the requested item.
    pub fn new(mistake: bool) -> Self {
        Client { mistake, ..Client::default() }
    }

    /// Handles one whole message from the server. One that will not decode does nothing, and gives false.
    pub fn receive(&mut self, bytes: &[u8]) -> bool {
        let (inbound, revision) = (wire::inbound(bytes), self.revision + 1);
        let decoded = !matches!(inbound, None | Some(Inbound::Event { message: UiMessage::Malformed, .. }));
        match inbound {
            Some(Inbound::PlayerCreate(player)) if self.player == 0 => {
                self.player = player;
                for message in std::mem::take(&mut self.before_login) {
                    self.handle_world(message);
                }
            }
            Some(Inbound::World(message)) => self.handle_world(message),
            Some(Inbound::Ui(message) | Inbound::Event { recipient: 0, message, .. }) => self.handle_ui(message),
            Some(Inbound::Event { recipient, number, message }) => {
                self.events.entry(recipient).or_default().hold(number, message);
                self.release_events(recipient);
            }
            Some(Inbound::SessionEnd) => *self = Client { now: self.now, ..Client::new(self.mistake) },
            Some(Inbound::PlayerCreate(_)) | None => {}
        }
        self.revision = revision;
        decoded
    }

    /// Takes note of a message that the client has sent.
    pub fn note_sent(&mut self, bytes: &[u8]) {
        self.revision += 1;
        match wire::action(bytes) {
            Some(Action::Request { item, into_container }) => self.start_request(item, into_container),
            Some(Action::Use { object }) => self.note_use(object),
            Some(Action::Moved { pose, stamps }) => self.follow_player(pose, stamps),
            None => {}
        }
    }

    /// Lets time pass.
    pub fn advance(&mut self, time: Duration) {
        self.now = self.now.saturating_add(time);
        self.expire();
    }

    /// Counts the messages and expiries so far. Nothing else changes what the client knows.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The player's guid, or 0 before login.
    pub fn player(&self) -> Guid {
        self.player
    }

    /// The known objects, in guid order.
    pub fn objects(&self) -> impl Iterator<Item = (Guid, &Object)> {
        self.objects.iter().map(|(&guid, object)| (guid, object))
    }

    fn release_events(&mut self, recipient: Guid) {
        while self.objects.contains_key(&recipient) {
            match self.events.get_mut(&recipient).and_then(Sequencer::take_next) {
                Some(event) => self.handle_ui(event),
                None => break,
            }
        }
    }
}

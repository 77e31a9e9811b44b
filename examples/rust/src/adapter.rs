//! Connects the example client to acreplay. This is the file to rewrite for your own client.

use std::time::Duration;

use example_client::{Client, Guid, Place};
use serde_json::{json, Value};

use crate::protocol::{Adapter, Object, Parsed, State};

pub struct ExampleAdapter {
    client: Client,
    mistake: bool,
}

impl ExampleAdapter {
    pub fn new(mistake: bool) -> Self {
        ExampleAdapter { client: Client::new(mistake), mistake }
    }
}

impl Adapter for ExampleAdapter {
    /// Names only what the client has. With no physics it has no velocity, and its poses are the last that it was told.
    fn hello(&self) -> Value {
        json!({
            "name": concat!("example-client ", env!("CARGO_PKG_VERSION")),
            "reports": [
                "container", "wielder", "location", "stack", "parent", "cell", "origin", "rotation",
                "state", "stamps", "lists", "equipment", "request",
            ],
            "sequences_events": true,
        })
    }

    fn reset(&mut self, _player: Guid) {
        self.client = Client::new(self.mistake);
    }

    fn advance(&mut self, time: Duration) {
        self.client.advance(time);
    }

    fn receive(&mut self, message: &[u8]) -> bool {
        self.client.receive(message)
    }

    fn note_sent(&mut self, message: &[u8]) {
        self.client.note_sent(message);
    }

    fn parse(&self, message: &[u8]) -> Parsed {
        example_client::parse(message).into()
    }

    fn revision(&self) -> Option<u64> {
        Some(self.client.revision())
    }

    fn state(&self) -> State {
        let client = &self.client;
        State {
            player: client.player(),
            objects: client.objects().map(|(guid, known)| object(guid, known)).collect(),
            lists: client.lists().map(|(guid, lists)| (guid, (lists.items.clone(), lists.packs.clone()))).collect(),
            equipment: client.equipment().collect(),
            request: client.request(),
        }
    }
}

fn object(guid: Guid, known: &example_client::Object) -> Object {
    let (pose, parent) = match known.place {
        Place::World(pose) => (Some(pose), 0),
        Place::Attached(parent) => (None, parent),
        Place::Nowhere => (None, 0),
    };
    Object {
        guid,
        container: Some(known.item.container),
        wielder: Some(known.item.wielder),
        location: Some(known.item.location),
        stack: Some(known.item.stack),
        parent: Some(parent),
        cell: Some(pose.map_or(0, |pose| pose.cell)),
        origin: pose.map(|pose| pose.origin),
        rotation: pose.map(|pose| pose.rotation),
        velocity: None,
        state: Some(known.state),
        stamps: known.stamps.map(Some),
    }
}

//! World messages, and the stamps that decide whether each is news.

use crate::wire::{Change, PlayerStamps, PositionStamps, WorldMessage};
use crate::{Client, Guid, Object, Place, Pose};

pub(crate) const POSITION: usize = 0;
pub(crate) const MOVEMENT: usize = 1;
pub(crate) const STATE: usize = 2;
pub(crate) const VECTOR: usize = 3;
pub(crate) const TELEPORT: usize = 4;
pub(crate) const SERVER_CONTROL: usize = 5;
pub(crate) const FORCE_POSITION: usize = 6;
pub(crate) const APPEARANCE: usize = 7;
pub(crate) const INSTANCE: usize = 8;

/// Compares stamps that wrap (OBJ-2).
pub(crate) fn newer(stamp: u16, than: u16) -> bool {
    if stamp.abs_diff(than) < 0x8000 {
        stamp > than
    } else {
        stamp < than
    }
}

impl Object {
    /// Stores the stamp if it is newer, and says whether it was.
    fn accept(&mut self, channel: usize, stamp: u16) -> bool {
        let is_news = newer(stamp, self.stamps[channel]);
        if is_news {
            self.stamps[channel] = stamp;
        }
        is_news
    }

    fn is_past(&self, channel: usize, stamp: u16) -> bool {
        newer(self.stamps[channel], stamp)
    }
}

impl Client {
    pub(crate) fn handle_world(&mut self, message: WorldMessage) {
        if self.player == 0 {
            return self.before_login.push(message);
        }
        if let Some(guid) = self.waits_for(&message) {
            return self.park(guid, message);
        }
        match message {
            WorldMessage::Describe(description) => self.describe(&description),
            WorldMessage::Stamped { guid, instance, changes } => {
                if self.is_instance(guid, instance) {
                    changes.into_iter().for_each(|change| self.apply(guid, change));
                }
            }
            WorldMessage::Parent { parent, instance, child, stamp } => {
                if self.is_instance(parent, instance) {
                    self.apply(child, Change::Attach { parent, stamp });
                }
            }
            WorldMessage::Effect(_) => {}
        }
    }

    /// The unknown guid without which the message cannot be handled (OBJ-3, OBJ-8, ATT-2).
    fn waits_for(&self, message: &WorldMessage) -> Option<Guid> {
        let unknown = |guid: Guid| (!self.objects.contains_key(&guid)).then_some(guid);
        match *message {
            WorldMessage::Describe(ref description) => unknown(description.parent?),
            WorldMessage::Stamped { guid, .. } | WorldMessage::Effect(guid) => unknown(guid),
            WorldMessage::Parent { parent, instance, child, .. } => match self.objects.get(&parent) {
                None => Some(parent),
                Some(holder) if newer(instance, holder.stamps[INSTANCE]) => None,
                Some(_) => unknown(child),
            },
        }
    }

    fn is_instance(&self, guid: Guid, instance: u16) -> bool {
        self.objects.get(&guid).is_some_and(|object| object.stamps[INSTANCE] == instance)
    }

    /// Applies a change if its channel's stamp allows (OBJ-4, OBJ-5).
    pub(crate) fn apply(&mut self, guid: Guid, change: Change) {
        let Some(object) = self.objects.get_mut(&guid) else { return };
        match change {
            Change::Delete if guid == self.player => {}
            Change::Delete => self.destroy(guid),
            Change::Position(pose, stamps) => self.apply_position(guid, pose, stamps),
            Change::Appearance(stamp) => _ = object.accept(APPEARANCE, stamp),
            Change::Vector(stamp) => _ = object.accept(VECTOR, stamp),
            Change::State { state, stamp } => {
                if object.accept(STATE, stamp) {
                    object.state = state;
                }
            }
            Change::Motion { stamp, server_control } => {
                if object.accept(MOVEMENT, stamp) {
                    object.accept(SERVER_CONTROL, server_control);
                }
            }
            Change::Pickup(stamp) => {
                if object.accept(POSITION, stamp) {
                    self.take_out_of_world(guid, Place::Nowhere);
                }
            }
            Change::Attach { parent, stamp } => {
                if object.accept(POSITION, stamp) {
                    self.attach(guid, parent);
                }
            }
        }
    }

    /// OBJ-6.
    fn apply_position(&mut self, guid: Guid, mut pose: Pose, stamps: PositionStamps) {
        let Some(object) = self.objects.get_mut(&guid) else { return };
        let forced = guid == self.player && object.accept(FORCE_POSITION, stamps.force);
        if object.is_past(TELEPORT, stamps.teleport) {
            return;
        }
        if forced {
            object.stamps[POSITION] = stamps.position;
            match object.place {
                Place::World(old) => pose.rotation = old.rotation,
                Place::Attached(_) => return,
                Place::Nowhere => {}
            }
        } else if object.accept(POSITION, stamps.position) {
            let teleports = object.accept(TELEPORT, stamps.teleport);
            if guid == self.player && !teleports && object.place.cell().is_some() {
                return; // an echo of where the player once was (NET-3)
            }
            if let Place::Attached(parent) = object.place {
                object.place = Place::Nowhere;
                if parent != self.player {
                    object.item.location = 0;
                }
            }
        } else {
            return;
        }
        self.put_in_world(guid, pose);
    }

    /// Puts the player where it told the server that it is, unless the server has placed it since (OBS-3).
    pub(crate) fn follow_player(&mut self, pose: Pose, stamps: PlayerStamps) {
        let Some(player) = self.objects.get(&self.player) else { return };
        let outdated = player.is_past(INSTANCE, stamps.instance)
            || player.is_past(TELEPORT, stamps.teleport)
            || player.is_past(FORCE_POSITION, stamps.force);
        if !outdated && player.place.parent().is_none() {
            self.put_in_world(self.player, pose);
        }
    }
}

//! How objects come, find their place and go.

use std::iter::successors;
use std::time::Duration;

use crate::stamps::{
    newer, APPEARANCE, FORCE_POSITION, INSTANCE, MOVEMENT, POSITION, SERVER_CONTROL, STATE, TELEPORT, VECTOR,
};
use crate::wire::{Change, Description, PositionStamps, WorldMessage};
use crate::{Client, Guid, Object, Place, Pose};

/// How long a guid's timer runs (OBJ-14).
const EXPIRY: Duration = Duration::from_secs(25);

impl Client {
    /// OBJ-8.
    pub(crate) fn describe(&mut self, description: &Description) {
        let instance = description.stamps[INSTANCE];
        match self.objects.get(&description.guid).map(|object| object.stamps[INSTANCE]) {
            None => self.create(description),
            Some(known) if description.replaces || newer(instance, known) => {
                self.destroy(description.guid);
                self.create(description);
            }
            Some(known) if known == instance => self.refresh(description),
            Some(_) => {}
        }
    }

    /// OBJ-9.
    fn create(&mut self, description: &Description) {
        let &Description { guid, state, stamps, .. } = description;
        self.deadlines.remove(&guid);
        self.objects.insert(guid, Object { state, stamps, ..Object::default() });
        self.describe_item(guid, description.item);
        for &child in &description.children {
            self.attach(child, guid);
        }
        match (description.parent.or(self.awaited_children.remove(&guid)), description.pose) {
            (Some(parent), _) => self.attach(guid, parent),
            (None, Some(pose)) => self.put_in_world(guid, pose),
            (None, None) => {}
        }
        self.release_events(guid);
        for message in self.parked.remove(&guid).unwrap_or_default() {
            self.handle_world(message);
        }
    }

    /// OBJ-10.
    fn refresh(&mut self, description: &Description) {
        let &Description { guid, state, stamps, .. } = description;
        let position = stamps[POSITION];
        let place = match (description.parent, description.pose) {
            (Some(parent), _) => Change::Attach { parent, stamp: position },
            (None, Some(pose)) => Change::Position(
                pose,
                PositionStamps { position, teleport: stamps[TELEPORT], force: stamps[FORCE_POSITION] },
            ),
            (None, None) => Change::Pickup(position),
        };
        self.apply(guid, Change::Appearance(stamps[APPEARANCE]));
        self.apply(guid, place);
        if description.has_motion {
            self.apply(guid, Change::Motion { stamp: stamps[MOVEMENT], server_control: stamps[SERVER_CONTROL] });
        }
        self.apply(guid, Change::State { state, stamp: stamps[STATE] });
        self.apply(guid, Change::Vector(stamps[VECTOR]));
        self.describe_item(guid, description.item);
        if let Some(cell) = self.cell_of(guid) {
            self.set_in_view(guid, self.sees(cell));
        }
    }

    /// Forgets a known object, or what waits for an unknown one (OBJ-11).
    pub(crate) fn destroy(&mut self, guid: Guid) {
        if self.objects.contains_key(&guid) {
            for child in self.children(guid) {
                self.take_out_of_world(child, Place::Nowhere);
            }
            self.awaited_children.retain(|_, parent| *parent != guid);
            self.destroy_item(guid);
            self.objects.remove(&guid);
            self.events.remove(&guid);
        }
        self.awaited_children.remove(&guid);
        self.parked.remove(&guid);
        self.deadlines.remove(&guid);
    }

    pub(crate) fn park(&mut self, guid: Guid, message: WorldMessage) {
        self.parked.entry(guid).or_default().push(message);
        self.start_timer(guid);
    }

    pub(crate) fn start_timer(&mut self, guid: Guid) {
        self.deadlines.insert(guid, self.now.saturating_add(EXPIRY));
    }

    pub(crate) fn expire(&mut self) {
        while let Some((deadline, guid)) = self.deadlines.iter().map(|(&guid, &at)| (at, guid)).min() {
            if deadline >= self.now {
                break;
            }
            self.destroy(guid);
            self.revision += 1;
        }
    }

    /// Refuses a cycle (ATT-1), and remembers a child that is yet to come (ATT-3).
    pub(crate) fn attach(&mut self, child: Guid, parent: Guid) {
        let mut holders = successors(Some(parent), |guid| self.objects.get(guid)?.place.parent());
        if holders.any(|holder| holder == child) {
            return;
        }
        if !self.objects.contains_key(&child) {
            self.awaited_children.insert(child, parent);
        }
        self.take_out_of_world(child, Place::Attached(parent));
    }

    pub(crate) fn take_out_of_world(&mut self, guid: Guid, place: Place) {
        if let Some(object) = self.objects.get_mut(&guid) {
            (object.place, object.out_of_view) = (place, false);
        }
        self.deadlines.remove(&guid);
    }

    pub(crate) fn put_in_world(&mut self, guid: Guid, pose: Pose) {
        let Some(object) = self.objects.get_mut(&guid).filter(|_| pose.is_valid()) else { return };
        let (pose, was_out_of_view) = (pose.normalised(), object.out_of_view);
        object.place = Place::World(pose);
        let in_view = self.sees(pose.cell);
        if in_view || !was_out_of_view {
            self.set_in_view(guid, in_view);
        }
        if guid == self.player {
            self.look_around();
        }
    }

    /// Starts or cancels the timers of what the player's move took out of view or brought back.
    fn look_around(&mut self) {
        let crossed: Vec<_> = self
            .objects()
            .filter(|(_, object)| object.place.cell().is_some_and(|cell| self.sees(cell) == object.out_of_view))
            .map(|(guid, object)| (guid, object.out_of_view))
            .collect();
        for (guid, in_view) in crossed {
            self.set_in_view(guid, in_view);
        }
    }

    fn set_in_view(&mut self, guid: Guid, in_view: bool) {
        if let Some(object) = self.objects.get_mut(&guid) {
            object.out_of_view = !in_view;
        }
        for guid in self.children(guid).into_iter().chain([guid]) {
            if in_view {
                self.deadlines.remove(&guid);
            } else {
                self.start_timer(guid);
            }
        }
    }

    /// The player sees its own landblock and the eight around it (OBJ-15).
    fn sees(&self, cell: u32) -> bool {
        self.cell_of(self.player).is_none_or(|own| {
            let ([x, y, ..], [own_x, own_y, ..]) = (cell.to_be_bytes(), own.to_be_bytes());
            x.abs_diff(own_x) <= 1 && y.abs_diff(own_y) <= 1
        })
    }

    pub(crate) fn cell_of(&self, guid: Guid) -> Option<u32> {
        self.objects.get(&guid)?.place.cell()
    }

    fn children(&self, parent: Guid) -> Vec<Guid> {
        self.objects().filter(|(_, object)| object.place.parent() == Some(parent)).map(|(guid, _)| guid).collect()
    }
}

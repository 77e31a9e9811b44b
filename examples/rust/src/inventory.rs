//! Who has what: containers, equipment and the outstanding request.

use std::collections::{BTreeMap, BTreeSet};

use crate::wire::{Entry, Property, UiMessage};
use crate::{Client, Guid, Item, Object};

#[derive(Default)]
pub(crate) struct Inventory {
    lists: BTreeMap<Guid, Lists>,
    /// Items and their locations, newest first. There is none before PlayerDescription.
    equipment: Option<Vec<(Guid, u32)>>,
    request: Option<Request>,
    /// The chest or corpse that is open (INV-8).
    ground: Option<Guid>,
    /// What the player has last used, or 0 once that has opened. There is none before the first use.
    used: Option<Guid>,
}

/// A container's contents, in order. They may name unknown guids.
#[derive(Default)]
pub struct Lists {
    /// Plain items.
    pub items: Vec<Guid>,
    /// What takes a pack slot.
    pub packs: Vec<Guid>,
}

impl Lists {
    fn of(entries: &[Entry]) -> Self {
        let guids = |packs| entries.iter().filter(|e| e.is_pack == packs).map(|e| e.guid).collect();
        Lists { items: guids(false), packs: guids(true) }
    }
}

#[derive(Clone, Copy)]
struct Request {
    item: Guid,
    picks_up: bool,
}

/// Where a move takes an item.
#[derive(Clone, Copy)]
enum To {
    Container(Guid, usize),
    Wielded(u32),
    Nobody,
}

impl Client {
    /// The contents of each container that the server has shown.
    pub fn lists(&self) -> impl Iterator<Item = (Guid, &Lists)> {
        self.inventory.lists.iter().map(|(&guid, lists)| (guid, lists))
    }

    /// What the player wields and where, newest first.
    pub fn equipment(&self) -> impl Iterator<Item = (Guid, u32)> + '_ {
        self.inventory.equipment.iter().flatten().copied()
    }

    /// The item of the request that the server has not answered.
    pub fn request(&self) -> Option<Guid> {
        self.inventory.request.map(|request| request.item)
    }

    pub(crate) fn handle_ui(&mut self, message: UiMessage) {
        match message {
            UiMessage::PlayerDescription { entries, equipment } => self.describe_player(&entries, equipment),
            UiMessage::Contain { entry, container, slot } => {
                self.move_item(entry.guid, To::Container(container, slot), entry.is_pack)
            }
            UiMessage::Wield { item, location } => self.move_item(item, To::Wielded(location), false),
            UiMessage::Dropped(item) => self.move_item(item, To::Nobody, false),
            UiMessage::Remove(item) => self.remove(item),
            UiMessage::View { container, entries } => self.view(container, &entries),
            UiMessage::Close(container) => self.close(container),
            UiMessage::Refused(item) => self.refused(item),
            UiMessage::Stack { item, stamp, size } => self.set_stack(item, stamp, size),
            UiMessage::Property { guid, stamp, property, value } => {
                self.set_property(guid.unwrap_or(self.player), stamp, property, value)
            }
            UiMessage::Other | UiMessage::Malformed => {}
        }
    }

    /// Sending moves nothing (INV-13).
    pub(crate) fn start_request(&mut self, item: Guid, into_container: bool) {
        let is_loose = |o: &Object| o.item.container == 0 && o.item.location == 0;
        let picks_up = into_container && self.objects.get(&item).is_none_or(is_loose);
        self.inventory.request = Some(Request { item, picks_up });
    }

    pub(crate) fn note_use(&mut self, object: Guid) {
        self.inventory.used = Some(object);
    }

    fn answer_request(&mut self, item: Guid) {
        self.inventory.request.take_if(|request| request.item == item);
    }

    /// A refusal may name guid 0, a merge's target or a stack that never came to be (INV-14).
    fn refused(&mut self, item: Guid) {
        if self.mistake {
            return self.answer_request(item);
        }
        self.inventory.request = None;
    }

    /// The one writer of lists, equipment and owners (INV-2). An unknown item moves in the lists only (INV-3).
    fn move_item(&mut self, guid: Guid, to: To, said_to_be_pack: bool) {
        let Inventory { lists, equipment, .. } = &mut self.inventory;
        let item = self.objects.get_mut(&guid).map(|object| &mut object.item);
        for lists in lists.values_mut() {
            lists.items.retain(|&listed| listed != guid);
            lists.packs.retain(|&listed| listed != guid);
        }
        if let To::Container(container, slot) = to {
            if let Some(lists) = lists.get_mut(&container) {
                let is_pack = item.as_deref().map_or(said_to_be_pack, Item::is_pack);
                let list = if is_pack { &mut lists.packs } else { &mut lists.items };
                list.insert(slot.min(list.len()), guid);
            }
        }
        let Some(item) = item else { return };
        (item.container, item.location) = match to {
            To::Container(container, _) => (container, 0),
            To::Wielded(location) => (0, location),
            To::Nobody => (0, 0),
        };
        let wields = matches!(to, To::Wielded(_));
        if wields || item.wielder == self.player {
            item.wielder = if wields { self.player } else { 0 };
            if let Some(equipment) = equipment {
                equipment.retain(|&(placed, _)| placed != guid);
                if item.location != 0 {
                    equipment.insert(0, (guid, item.location));
                }
            }
        }
        self.answer_request(guid);
    }

    /// INV-5.
    pub(crate) fn describe_item(&mut self, guid: Guid, item: Item) {
        let Some(object) = self.objects.get_mut(&guid) else { return };
        // The move needs the new kind and the old wielder.
        object.item = Item { wielder: object.item.wielder, ..item };
        let kept = self.inventory.equipment.clone().filter(|placed| placed.contains(&(guid, item.location)));
        if item.container != 0 {
            let slot = self.inventory.lists.get(&item.container).and_then(|lists| {
                let list = if item.is_pack() { &lists.packs } else { &lists.items };
                list.iter().position(|&listed| listed == guid)
            });
            self.move_item(guid, To::Container(item.container, slot.unwrap_or(0)), false);
        } else if item.wielder == self.player {
            self.move_item(guid, To::Wielded(item.location), false);
            if kept.is_some() {
                self.inventory.equipment = kept;
            }
        } else {
            self.move_item(guid, To::Nobody, false);
        }
        let location = if item.container == 0 { item.location } else { 0 };
        self.set_owner(guid, item.container, item.wielder, location);
        for listed in self.listed_in(guid) {
            self.deadlines.remove(&listed);
        }
    }

    /// The inventory's part of OBJ-11.
    pub(crate) fn destroy_item(&mut self, guid: Guid) {
        self.move_item(guid, To::Nobody, false);
        for listed in self.listed_in(guid) {
            if self.objects.get(&listed).is_none_or(|o| o.item.container == guid && o.place.cell().is_none()) {
                self.start_timer(listed);
            }
        }
    }

    /// INV-6.
    fn describe_player(&mut self, entries: &[Entry], equipment: Vec<(Guid, u32)>) {
        let player = self.player;
        for Object { item, .. } in self.objects.values_mut() {
            if item.container == player || item.wielder == player {
                (item.container, item.wielder, item.location) = (0, 0, 0);
            }
        }
        for entry in entries {
            self.set_owner(entry.guid, player, 0, 0);
        }
        for &(item, location) in &equipment {
            self.set_owner(item, 0, player, location);
        }
        self.inventory.lists.insert(player, Lists::of(entries));
        self.inventory.equipment = Some(equipment);
    }

    fn set_owner(&mut self, guid: Guid, container: Guid, wielder: Guid, location: u32) {
        if let Some(Object { item, .. }) = self.objects.get_mut(&guid) {
            (item.container, item.wielder, item.location) = (container, wielder, location);
        }
    }

    /// INV-4.
    fn remove(&mut self, item: Guid) {
        self.move_item(item, To::Nobody, false);
        if self.objects.contains_key(&item) {
            self.start_timer(item);
            self.contents(item).into_iter().for_each(|guid| self.start_timer(guid));
        }
    }

    /// INV-7.
    fn view(&mut self, container: Guid, entries: &[Entry]) {
        self.inventory.lists.insert(container, Lists::of(entries));
        if !self.objects.contains_key(&container) {
            return;
        }
        // A listing that was not asked for opens nothing, but a log may lack the player's uses (QUA-14).
        let is_asked_for = self.inventory.used.is_none_or(|used| used == container);
        if is_asked_for && self.cell_of(container).is_some() && !self.owns(container) {
            self.set_ground(Some(container));
            self.inventory.used = self.inventory.used.and(Some(0));
        }
        for guid in self.contents(container) {
            self.deadlines.remove(&guid);
        }
        if self.inventory.ground == Some(container) {
            self.inventory.request.take_if(|request| request.item == container && !request.picks_up);
        }
    }

    fn close(&mut self, container: Guid) {
        if self.inventory.ground == Some(container) {
            self.set_ground(None);
            self.answer_request(container);
        }
        self.inventory.lists.remove(&container);
    }

    fn set_ground(&mut self, container: Option<Guid>) {
        let old = std::mem::replace(&mut self.inventory.ground, container);
        if let Some(old) = old.filter(|_| old != container) {
            self.contents(old).into_iter().for_each(|guid| self.start_timer(guid));
        }
    }

    fn listed_in(&self, container: Guid) -> Vec<Guid> {
        let lists = self.inventory.lists.get(&container);
        lists.map_or(Vec::new(), |lists| [&lists.items[..], &lists.packs].concat())
    }

    /// What is in a container, or in the known packs within it.
    fn contents(&self, container: Guid) -> BTreeSet<Guid> {
        let mut found = BTreeSet::new();
        let mut unseen = self.listed_in(container);
        while let Some(guid) = unseen.pop() {
            if found.insert(guid) && self.objects.get(&guid).is_some_and(|o| o.item.is_pack()) {
                unseen.extend(self.listed_in(guid));
            }
        }
        found
    }

    /// INV-9.
    fn owns(&self, guid: Guid) -> bool {
        let Some(Object { item, .. }) = self.objects.get(&guid) else { return false };
        let own_lists = self.inventory.lists.get(&self.player);
        [guid, item.container, item.wielder].contains(&self.player)
            || own_lists.is_some_and(|lists| lists.packs.contains(&item.container))
            || self.equipment().any(|(placed, _)| placed == guid)
    }

    /// The item, if it is known and the update is not older than the property's last (INV-10).
    fn accept_property(&mut self, guid: Guid, property: Property, stamp: u8) -> Option<&mut Item> {
        let object = self.objects.get_mut(&guid)?;
        let last = object.property_stamps.entry(property).or_insert(stamp);
        if crate::stamps::newer(u16::from(*last) << 8, u16::from(stamp) << 8) {
            return None;
        }
        *last = stamp;
        Some(&mut object.item)
    }

    /// INV-12.
    fn set_stack(&mut self, guid: Guid, stamp: u8, size: u32) {
        if let Some(item) = self.accept_property(guid, Property::Stack, stamp).filter(|item| size <= item.max_stack) {
            item.stack = size;
            self.answer_request(guid);
        }
    }

    /// ACE zeroes wielder and location around a successful wield, so the player's items ignore these (INV-11).
    fn set_property(&mut self, guid: Guid, stamp: u8, property: Property, value: u32) {
        let (player, guarded) = (self.player, self.owns(guid) || self.request() == Some(guid));
        let Some(item) = self.accept_property(guid, property, stamp) else { return };
        match property {
            Property::Container | Property::Wielder | Property::Location if guarded => {}
            Property::Container if value == player => self.move_item(guid, To::Container(player, 0), false),
            Property::Container => item.container = value,
            Property::Wielder => item.wielder = value,
            Property::Location => item.location = value,
            Property::ItemCapacity => item.item_capacity = value,
            Property::PackCapacity => item.pack_capacity = value,
            Property::MaxStack => item.max_stack = value,
            Property::Stack => item.stack = value,
        }
    }
}

//! Decodes the messages that bear on objects and inventory.

mod description;
mod player;
mod reader;

pub(crate) use description::Description;
pub use description::Item;
use reader::Reader;

/// An object's id; 0 is none.
pub type Guid = u32;

/// A position and a facing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pose {
    /// The landblock, in the high half, and the cell within it.
    pub cell: u32,
    /// Metres from the landblock's corner.
    pub origin: [f32; 3],
    /// A quaternion: w, x, y, z.
    pub rotation: [f32; 4],
}

impl Pose {
    /// POS-8.
    pub(crate) fn is_valid(&self) -> bool {
        let [x, y, ..] = self.cell.to_be_bytes();
        let length: f32 = self.rotation.iter().map(|part| part * part).sum();
        x < 0xFF
            && y < 0xFF
            && matches!(self.cell & 0xFFFF, 0x1..=0x40 | 0x100..=0xFFFD | 0xFFFF)
            && self.origin.iter().all(|part| part.is_finite())
            && (length - 1.0).abs() <= 0.001
    }

    /// Carries an outdoor position into the landblock and cell where it lies (POS-5).
    pub(crate) fn normalised(mut self) -> Pose {
        if self.cell & 0xFFFF > 0x40 {
            return self;
        }
        let [block_x, block_y, ..] = self.cell.to_be_bytes();
        let (block_x, column) = carry(block_x, &mut self.origin[0]);
        let (block_y, row) = carry(block_y, &mut self.origin[1]);
        Pose { cell: u32::from_be_bytes([block_x, block_y, 0, 8 * column + row + 1]), ..self }
    }
}

/// Brings one axis's offset within a landblock of the map, and returns that landblock and the cell along it.
fn carry(block: u8, offset: &mut f32) -> (u8, u8) {
    const LANDBLOCK: f32 = 192.0;
    const LAST_OFFSET: f32 = 191.999_98;
    let carried = (f32::from(block) + (*offset / LANDBLOCK).floor()).clamp(0.0, 254.0);
    *offset = (*offset - (carried - f32::from(block)) * LANDBLOCK).clamp(0.0, LAST_OFFSET);
    (carried as u8, (*offset / (LANDBLOCK / 8.0)) as u8)
}

#[derive(Debug)]
pub(crate) enum Inbound {
    PlayerCreate(Guid),
    SessionEnd,
    World(WorldMessage),
    Ui(UiMessage),
    Event { recipient: Guid, number: u32, message: UiMessage },
}

#[derive(Debug)]
pub(crate) enum WorldMessage {
    Describe(Box<Description>),
    Stamped {
        guid: Guid,
        instance: u16,
        changes: Vec<Change>,
    },
    /// The instance is the parent's, and the position stamp the child's.
    Parent {
        parent: Guid,
        instance: u16,
        child: Guid,
        stamp: u16,
    },
    /// A sound or a script.
    Effect(Guid),
}

/// What a stamped message does. Looks, motion and velocity are not kept, so only their stamps are here.
#[derive(Debug)]
pub(crate) enum Change {
    Delete,
    Position(Pose, PositionStamps),
    Attach { parent: Guid, stamp: u16 },
    Pickup(u16),
    State { state: u32, stamp: u16 },
    Motion { stamp: u16, server_control: u16 },
    Vector(u16),
    Appearance(u16),
}

#[derive(Debug)]
pub(crate) struct PositionStamps {
    pub position: u16,
    pub teleport: u16,
    pub force: u16,
}

#[derive(Debug)]
pub(crate) enum UiMessage {
    PlayerDescription {
        entries: Vec<Entry>,
        equipment: Vec<(Guid, u32)>,
    },
    Contain {
        entry: Entry,
        container: Guid,
        slot: usize,
    },
    Wield {
        item: Guid,
        location: u32,
    },
    Dropped(Guid),
    Remove(Guid),
    View {
        container: Guid,
        entries: Vec<Entry>,
    },
    Close(Guid),
    Refused(Guid),
    Stack {
        item: Guid,
        stamp: u8,
        size: u32,
    },
    /// With no guid it is about the player.
    Property {
        guid: Option<Guid>,
        stamp: u8,
        property: Property,
        value: u32,
    },
    /// An event of no interest still uses up its number, and so does one that will not decode.
    Other,
    Malformed,
}

#[derive(Debug)]
pub(crate) struct Entry {
    pub guid: Guid,
    pub is_pack: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Property {
    Container,
    Wielder,
    Location,
    ItemCapacity,
    PackCapacity,
    MaxStack,
    Stack,
}

pub(crate) enum Action {
    Request { item: Guid, into_container: bool },
    Use { object: Guid },
    Moved { pose: Pose, stamps: PlayerStamps },
}

pub(crate) struct PlayerStamps {
    pub instance: u16,
    pub teleport: u16,
    pub force: u16,
}

pub(crate) fn inbound(bytes: &[u8]) -> Option<Inbound> {
    let r = &mut Reader::new(bytes);
    Some(match r.u32()? {
        0xF746 => Inbound::PlayerCreate(r.u32()?),
        0xF653 | 0xF7DF => Inbound::SessionEnd,
        0xF7B0 => {
            let (recipient, number, code) = (r.u32()?, r.u32()?, r.u32()?);
            Inbound::Event { recipient, number, message: ui_message(r, code).unwrap_or(UiMessage::Malformed) }
        }
        opcode @ (0xF619 | 0xF625 | 0xF745..=0xF74C | 0xF74E | 0xF750 | 0xF754 | 0xF755 | 0xF7DB) => {
            Inbound::World(world_message(r, opcode)?)
        }
        opcode => Inbound::Ui(ui_message(r, opcode)?),
    })
}

fn world_message(r: &mut Reader, opcode: u32) -> Option<WorldMessage> {
    if let 0xF745 | 0xF7DB = opcode {
        let description = description::description(r, opcode == 0xF7DB)?;
        return Some(WorldMessage::Describe(Box::new(description)));
    }
    let guid = r.u32()?;
    let (instance, change) = match opcode {
        0xF750 | 0xF754 | 0xF755 => return Some(WorldMessage::Effect(guid)),
        0xF749 => {
            let (child, _hand, _placement) = (r.u32()?, r.u32()?, r.u32()?);
            let (instance, stamp) = (r.u16()?, r.u16()?);
            return Some(WorldMessage::Parent { parent: guid, instance, child, stamp });
        }
        0xF747 => (r.u16()?, Change::Delete),
        0xF748 | 0xF619 => position(r)?,
        0xF74A => (r.u16()?, Change::Pickup(r.u16()?)),
        0xF74B => {
            let (state, instance, stamp) = (r.u32()?, r.u16()?, r.u16()?);
            (instance, Change::State { state, stamp })
        }
        0xF74C => (r.u16()?, motion(r)?),
        0xF74E => {
            r.skip(24)?;
            (r.u16()?, Change::Vector(r.u16()?))
        }
        0xF625 => {
            description::skip_appearance(r)?;
            (r.u16()?, Change::Appearance(r.u16()?))
        }
        _ => return None,
    };
    let mut changes = vec![change];
    if opcode == 0xF619 {
        changes.push(motion(r)?);
    }
    Some(WorldMessage::Stamped { guid, instance, changes })
}

fn position(r: &mut Reader) -> Option<(u16, Change)> {
    let flags = r.u32()?;
    let pose = pose_without(r, flags >> 3)?;
    r.skip_flagged(flags, &[(0x1, 12), (0x2, 4)])?; // velocity, placement
    let (instance, position, teleport, force) = (r.u16()?, r.u16()?, r.u16()?, r.u16()?);
    Some((instance, Change::Position(pose, PositionStamps { position, teleport, force })))
}

fn motion(r: &mut Reader) -> Option<Change> {
    let (stamp, server_control) = (r.u16()?, r.u16()?);
    Some(Change::Motion { stamp, server_control })
}

fn pose(r: &mut Reader) -> Option<Pose> {
    pose_without(r, 0)
}

/// The low four bits of `omitted` name the parts of the rotation that are 0 and not sent.
fn pose_without(r: &mut Reader, omitted: u32) -> Option<Pose> {
    let (cell, origin) = (r.u32()?, [r.f32()?, r.f32()?, r.f32()?]);
    let mut part = |bit: u32| r.when(!omitted & bit, Reader::f32);
    let rotation = [part(1)?, part(2)?, part(4)?, part(8)?];
    Some(Pose { cell, origin, rotation })
}

fn ui_message(r: &mut Reader, code: u32) -> Option<UiMessage> {
    Some(match code {
        0x0013 => player::player_description(r)?,
        0x0022 => {
            let (guid, container, slot, kind) = (r.u32()?, r.u32()?, r.u32()? as usize, r.u32()?);
            let entry = Entry { guid, is_pack: kind != 0 };
            UiMessage::Contain { entry, container, slot }
        }
        0x0023 => UiMessage::Wield { item: r.u32()?, location: r.u32()? },
        0x0024 => UiMessage::Remove(r.u32()?),
        0x0052 => UiMessage::Close(r.u32()?),
        0x00A0 => UiMessage::Refused(r.u32()?),
        0x0196 => UiMessage::View { container: r.u32()?, entries: r.list(entry)? },
        0x0197 => UiMessage::Stack { stamp: r.u8()?, item: r.u32()?, size: r.u32()? },
        0x019A => UiMessage::Dropped(r.u32()?),
        0x02CD | 0x02CE | 0x02D9 | 0x02DA => property(r, code)?,
        _ => UiMessage::Other,
    })
}

fn entry(r: &mut Reader) -> Option<Entry> {
    let (guid, is_pack) = (r.u32()?, r.u32()? != 0);
    Some(Entry { guid, is_pack })
}

fn property(r: &mut Reader, code: u32) -> Option<UiMessage> {
    let (is_public, holds_guid) = (matches!(code, 0x02CE | 0x02DA), matches!(code, 0x02D9 | 0x02DA));
    let stamp = r.u8()?;
    let guid = if is_public { Some(r.u32()?) } else { None };
    let property = match (holds_guid, r.u32()?) {
        (true, 2) => Property::Container,
        (true, 3) => Property::Wielder,
        (false, 6) => Property::ItemCapacity,
        (false, 7) => Property::PackCapacity,
        (false, 10) => Property::Location,
        (false, 11) => Property::MaxStack,
        (false, 12) => Property::Stack,
        _ => return Some(UiMessage::Other),
    };
    Some(UiMessage::Property { guid, stamp, property, value: r.u32()? })
}

pub(crate) fn action(bytes: &[u8]) -> Option<Action> {
    let r = &mut Reader::new(bytes);
    let (0xF7B1, _number, code) = (r.u32()?, r.u32()?, r.u32()?) else { return None };
    match code {
        // Put, wield, drop, merge, the two splits and give. A split to wield is no request (INV-13).
        0x0019..=0x001B | 0x0054..=0x0056 | 0x00CD => {
            if code == 0x00CD {
                r.skip(4)?; // the receiver
            }
            Some(Action::Request { item: r.u32()?, into_container: code == 0x0019 })
        }
        0x0036 => Some(Action::Use { object: r.u32()? }),
        // MoveToState, AutonomousPosition and Jump all end with a pose and stamps; the first two add a contact word.
        0xF61C | 0xF753 => moved(bytes.last_chunk::<44>()?),
        0xF61B => moved(bytes.last_chunk::<40>()?),
        _ => None,
    }
}

fn moved(tail: &[u8]) -> Option<Action> {
    let r = &mut Reader::new(tail);
    let pose = pose(r)?;
    let (instance, _server_control, teleport, force) = (r.u16()?, r.u16()?, r.u16()?, r.u16()?);
    Some(Action::Moved { pose, stamps: PlayerStamps { instance, teleport, force } })
}

//! CreateObject and UpdateObject.

use super::{pose, Guid, Pose, Reader};

#[derive(Debug)]
pub(crate) struct Description {
    pub guid: Guid,
    /// UpdateObject replaces the object whatever its stamps.
    pub replaces: bool,
    pub state: u32,
    pub has_motion: bool,
    pub pose: Option<Pose>,
    pub parent: Option<Guid>,
    pub children: Vec<Guid>,
    pub stamps: [u16; 9],
    pub item: Item,
}

/// What the inventory needs of an object.
#[derive(Clone, Copy, Debug, Default)]
pub struct Item {
    /// The container that it is in, or 0.
    pub container: Guid,
    /// Who wields it, or 0.
    pub wielder: Guid,
    /// The equipment slots that it takes.
    pub location: u32,
    /// The stack's size; 0 for a thing that does not stack.
    pub stack: u32,
    pub(crate) max_stack: u32,
    pub(crate) item_capacity: u32,
    pub(crate) pack_capacity: u32,
    pub(crate) needs_pack_slot: bool,
}

impl Item {
    pub(crate) fn is_pack(&self) -> bool {
        self.needs_pack_slot || self.item_capacity != 0 || self.pack_capacity != 0
    }
}

pub(super) fn description(r: &mut Reader, replaces: bool) -> Option<Description> {
    let guid = r.u32()?;
    skip_appearance(r)?;
    let (flags, state) = (r.u32()?, r.u32()?);
    let motion_length = r.when(flags & 0x10000, Reader::u32)? as usize;
    if motion_length > 0 {
        r.skip(motion_length)?;
        r.skip(4)?; // autonomous
    } else if flags & 0x30000 == 0x20000 {
        r.skip(4)?; // placement
    }
    let pose = Some(r.when(flags & 0x8000, pose)?).filter(|pose| pose.cell != 0);
    r.skip_flagged(flags, &[(0x2, 4), (0x800, 4), (0x1000, 4), (0x1, 4)])?; // data file ids
    let parent = Some(r.when(flags & 0x20, link)?).filter(|&parent| parent != 0);
    let children = r.when(flags & 0x40, |r| r.list(link))?;
    r.skip_flagged(flags, &[(0x80, 4), (0x100, 4), (0x200, 4), (0x40000, 4)])?; // scale to translucency
    r.skip_flagged(flags, &[(0x4, 12), (0x8, 12), (0x10, 12), (0x2000, 4), (0x4000, 4)])?; // vectors, script
    let mut stamps = [0; 9];
    for stamp in &mut stamps {
        *stamp = r.u16()?;
    }
    r.align();
    let (has_motion, item) = (motion_length > 0, item(r)?);
    Some(Description { guid, replaces, state, has_motion, pose, parent, children, stamps, item })
}

/// A parent or child, without its hand.
fn link(r: &mut Reader) -> Option<Guid> {
    let (guid, _hand) = (r.u32()?, r.u32()?);
    Some(guid)
}

pub(super) fn skip_appearance(r: &mut Reader) -> Option<()> {
    let (_version, palettes, textures, meshes) = (r.u8()?, r.u8()?, r.u8()?, r.u8()?);
    r.when(palettes.into(), Reader::skip_packed)?;
    for _ in 0..palettes {
        r.skip_packed()?;
        r.skip(2)?;
    }
    for _ in 0..textures {
        r.skip(1)?;
        r.skip_packed()?;
        r.skip_packed()?;
    }
    for _ in 0..meshes {
        r.skip(1)?;
        r.skip_packed()?;
    }
    r.align();
    Some(())
}

/// Reads as far as the location; nothing after it matters here.
fn item(r: &mut Reader) -> Option<Item> {
    let flags = r.u32()?;
    r.skip_string()?; // name
    r.skip_packed()?; // class
    r.skip_packed()?; // icon
    let (_item_type, behavior) = (r.u32()?, r.u32()?);
    r.align();
    r.when(behavior & 0x0400_0000, Reader::u32)?; // more flags
    r.when(flags & 0x1, Reader::skip_string)?; // plural
    let item_capacity = r.when(flags & 0x2, Reader::u8)?.into();
    let pack_capacity = r.when(flags & 0x4, Reader::u8)?.into();
    r.skip_flagged(flags, &[(0x100, 2), (0x8, 4), (0x10, 4), (0x20, 4), (0x80000, 4)])?; // ammo type to target type
    r.skip_flagged(flags, &[(0x80, 4), (0x200, 1), (0x400, 2), (0x800, 2)])?; // effects to structure
    let stack = r.when(flags & 0x1000, Reader::u16)?.into();
    let max_stack = r.when(flags & 0x2000, Reader::u16)?.into();
    let container = r.when(flags & 0x4000, Reader::u32)?;
    let wielder = r.when(flags & 0x8000, Reader::u32)?;
    r.when(flags & 0x10000, Reader::u32)?; // valid locations
    let location = r.when(flags & 0x20000, Reader::u32)?;
    let needs_pack_slot = behavior & 0x0080_0000 != 0;
    Some(Item { container, wielder, location, stack, max_stack, item_capacity, pack_capacity, needs_pack_slot })
}

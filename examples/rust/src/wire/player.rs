//! PlayerDescription. Its parts have no lengths, so reaching the inventory means walking all that comes before.

use super::{entry, Reader, UiMessage};

/// How deep window options may nest. Real ones go three deep.
const MAX_OPTION_DEPTH: u32 = 16;

pub(super) fn player_description(r: &mut Reader) -> Option<UiMessage> {
    let (flags, _class) = (r.u32()?, r.u32()?);
    skip_tables(r, flags, &[(0x1, 4), (0x80, 8), (0x2, 4), (0x4, 8)])?;
    r.when(flags & 0x10, |r| r.skip_table(Reader::skip_string))?;
    skip_tables(r, flags, &[(0x8, 4), (0x40, 4), (0x20, 32)])?;
    skip_qualities(r)?;
    skip_options(r)?;
    let entries = r.list(entry)?;
    let equipment = r.list(|r| {
        let (item, location, _priority) = (r.u32()?, r.u32()?, r.u32()?);
        Some((item, location))
    })?;
    Some(UiMessage::PlayerDescription { entries, equipment })
}

/// Skips each of the `(flag, value length)` tables whose flag is set.
fn skip_tables(r: &mut Reader, flags: u32, tables: &[(u32, usize)]) -> Option<()> {
    tables.iter().try_for_each(|&(flag, length)| r.when(flags & flag, |r| r.skip_table(|r| r.skip(length))))
}

fn skip_qualities(r: &mut Reader) -> Option<()> {
    let (flags, _has_health) = (r.u32()?, r.u32()?);
    if flags & !0x303 != 0 {
        return None;
    }
    let attributes = r.when(flags & 0x1, Reader::u32)?;
    r.skip((12 * (attributes & 0x3F).count_ones() + 16 * (attributes & 0x1C0).count_ones()) as usize)?;
    skip_tables(r, flags, &[(0x2, 28), (0x100, 4)])?; // skills, spells
    let enchantments = r.when(flags & 0x200, Reader::u32)?;
    for flag in [0x1, 0x2, 0x8] {
        r.when(enchantments & flag, |r| r.list(skip_enchantment))?;
    }
    r.when(enchantments & 0x4, skip_enchantment)
}

fn skip_enchantment(r: &mut Reader) -> Option<()> {
    r.skip(6)?;
    let has_set = r.u16()? != 0;
    r.skip(if has_set { 56 } else { 52 })
}

fn skip_options(r: &mut Reader) -> Option<()> {
    let (flags, _options) = (r.u32()?, r.u32()?);
    r.when(flags & 0x1, |r| r.list(|r| r.skip(12)))?; // shortcuts
    let spell_bars = [(0x4, 5), (0x10, 7), (0x400, 8)].into_iter().find(|(flag, _)| flags & flag != 0);
    for _ in 0..spell_bars.map_or(1, |(_, count)| count) {
        r.list(|r| r.skip(4))?;
    }
    skip_tables(r, flags, &[(0x8, 4)])?; // components
    r.skip_flagged(flags, &[(0x20, 4), (0x40, 4)])?;
    r.when(flags & 0x80, Reader::skip_string)?;
    let tables = r.when(flags & 0x100, Reader::u32)?;
    skip_tables(r, tables, &[(0x1, 4), (0x2, 4), (0x4, 8)])?;
    r.when(tables & 0x8, |r| r.skip_table(Reader::skip_string))?;
    if flags & 0x200 != 0 {
        r.skip(4)?; // version
        skip_bag(r, MAX_OPTION_DEPTH)?;
    }
    r.align();
    Some(())
}

fn skip_bag(r: &mut Reader, depth: u32) -> Option<()> {
    let (_buckets, count) = (r.u8()?, r.u8()?);
    (0..count).try_for_each(|_| skip_option(r, depth))
}

fn skip_option(r: &mut Reader, depth: u32) -> Option<()> {
    let (key, depth) = (r.u32()?, depth.checked_sub(1)?);
    if key == 0x1000_008B {
        return skip_bag(r, depth);
    }
    r.skip(4)?; // the key again
    match key {
        0x1000_008C => r.list(|r| skip_option(r, depth)).map(drop),
        0x1000_007F => r.skip(8),
        0x1000_0080 | 0x1000_0081 | 0x1000_0086..=0x1000_0089 => r.skip(4),
        0x1000_008A => r.skip(1),
        0x1000_008D => {
            let title = if r.u8()? == 1 { 2 * wide_length(r)? } else { 8 };
            r.skip(title + 6)
        }
        _ => None,
    }
}

fn wide_length(r: &mut Reader) -> Option<usize> {
    match usize::from(r.u8()?) {
        short @ ..0x80 => Some(short),
        high => Some(((high & 0x7F) << 8) + usize::from(r.u8()?)),
    }
}

//! The game's primitive types. Every read gives `None` past the message's end.

pub(super) struct Reader<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Reader { bytes, at: 0 }
    }

    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        let bytes = *self.bytes.get(self.at..)?.first_chunk()?;
        self.at += N;
        Some(bytes)
    }

    pub fn u8(&mut self) -> Option<u8> {
        self.take().map(u8::from_le_bytes)
    }

    pub fn u16(&mut self) -> Option<u16> {
        self.take().map(u16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Option<u32> {
        self.take().map(u32::from_le_bytes)
    }

    pub fn f32(&mut self) -> Option<f32> {
        self.take().map(f32::from_le_bytes)
    }

    /// Reads a field that is there only if `flag` is not 0, and is otherwise 0.
    pub fn when<T: Default>(&mut self, flag: u32, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if flag == 0 {
            Some(T::default())
        } else {
            read(self)
        }
    }

    pub fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.u32()?).map(|_| read(self)).collect()
    }

    pub fn align(&mut self) {
        self.at = self.at.next_multiple_of(4);
    }

    pub fn skip(&mut self, length: usize) -> Option<()> {
        self.at = self.at.checked_add(length).filter(|&end| end <= self.bytes.len())?;
        Some(())
    }

    /// Skips each of the `(flag, length)` fields whose flag is set.
    pub fn skip_flagged(&mut self, flags: u32, fields: &[(u32, usize)]) -> Option<()> {
        self.skip(fields.iter().filter(|(flag, _)| flags & flag != 0).map(|(_, length)| length).sum())
    }

    pub fn skip_packed(&mut self) -> Option<()> {
        let is_long = self.u16()? & 0x8000 != 0;
        self.skip(if is_long { 2 } else { 0 })
    }

    pub fn skip_string(&mut self) -> Option<()> {
        let length = match self.u16()? {
            0xFFFF => self.u32()? as usize,
            length => length.into(),
        };
        self.skip(length)?;
        self.align();
        Some(())
    }

    pub fn skip_table(&mut self, mut skip_value: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        let (count, _buckets) = (self.u16()?, self.u16()?);
        (0..count).try_for_each(|_| self.skip(4).and_then(|()| skip_value(self)))
    }
}

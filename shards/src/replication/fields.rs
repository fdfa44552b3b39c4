//! The public components of every entity in the scene, with the tick in which each last changed.

use throng_codec::Writer;
use throng_codec::play::Barrier;
use throng_codec::snapshot::write_field;
use throng_core::{Audience, Components, Field};

use super::is_after;

/// A number and a length, at most.
const FIELD_HEADER_BYTES: usize = 3;

pub(super) struct PublicFields {
    fields: Vec<Field>,
    pub stride: usize,
    barrier_offset: usize,
    values: Vec<u8>,
    changed: Vec<u32>,
    /// Each row as it goes on the wire when its entity enters a view, after two bytes of length.
    entries: Vec<u8>,
    entry_stride: usize,
}

impl PublicFields {
    pub fn new(components: &Components) -> Self {
        let fields: Vec<_> = components.seen_by(Audience::Public).cloned().collect();
        let stride: usize = fields.iter().map(|field| field.bytes).sum();
        let barrier_offset = fields
            .iter()
            .take_while(|field| field.name != "barrier")
            .map(|field| field.bytes)
            .sum();
        let entry_stride = 2 + stride + fields.len() * FIELD_HEADER_BYTES;
        let (values, changed, entries) = Default::default();
        Self { fields, stride, barrier_offset, values, changed, entries, entry_stride }
    }

    pub fn add_row(&mut self) {
        self.values.resize(self.values.len() + self.stride, 0);
        self.changed.resize(self.changed.len() + self.fields.len(), 0);
        self.entries.resize(self.entries.len() + self.entry_stride, 0);
        self.encode_entry(self.values.len() / self.stride - 1);
    }

    #[inline]
    pub fn row(&self, replica: usize) -> &[u8] {
        &self.values[replica * self.stride..][..self.stride]
    }

    #[inline]
    pub fn barrier(&self, replica: usize) -> Barrier {
        bytemuck::pod_read_unaligned(
            &self.row(replica)[self.barrier_offset..][..size_of::<Barrier>()],
        )
    }

    /// Takes each field's value from `read`, which gets its offset in a row. Says whether any
    /// changed.
    #[inline]
    pub fn update<'a>(
        &mut self,
        replica: usize,
        now: u32,
        read: impl Fn(&Field, usize) -> &'a [u8],
    ) -> bool {
        let (mut offset, mut any) = (0, false);
        for (field, changed) in
            self.fields.iter().zip(&mut self.changed[replica * self.fields.len()..])
        {
            let (value, new) = (
                &mut self.values[replica * self.stride + offset..][..field.bytes],
                read(field, offset),
            );
            if value != new {
                value.copy_from_slice(new);
                (*changed, any) = (now, true);
            }
            offset += field.bytes;
        }
        if any {
            self.encode_entry(replica);
        }
        any
    }

    /// The fields for a view that the entity enters. It starts with zero in the sparse ones.
    pub fn entry(&self, replica: usize) -> &[u8] {
        let entry = &self.entries[replica * self.entry_stride..];
        &entry[2..][..u16::from_le_bytes([entry[0], entry[1]]).into()]
    }

    /// Writes the fields that changed after `baseline`, or all of them without one.
    pub fn write(&self, replica: usize, baseline: Option<u32>, writer: &mut Writer<'_>) {
        let changes = &self.changed[replica * self.fields.len()..];
        for ((field, value), &changed) in split(&self.fields, self.row(replica)).zip(changes) {
            if baseline.is_none_or(|baseline| is_after(changed, baseline)) {
                write_field(writer, field.number, value);
            }
        }
    }

    fn encode_entry(&mut self, replica: usize) {
        let entry = &mut self.entries[replica * self.entry_stride..][..self.entry_stride];
        let mut writer = Writer::new(&mut entry[2..]);
        for (field, value) in split(&self.fields, &self.values[replica * self.stride..]) {
            if !field.is_sparse || value.iter().any(|&byte| byte != 0) {
                write_field(&mut writer, field.number, value);
            }
        }
        let len = writer.finish().expect("there is room for all fields").len() as u16;
        entry[..2].copy_from_slice(&len.to_le_bytes());
    }
}

fn split<'a>(
    fields: &'a [Field],
    mut row: &'a [u8],
) -> impl Iterator<Item = (&'a Field, &'a [u8])> {
    fields.iter().map_while(move |field| Some((field, row.split_off(..field.bytes)?)))
}

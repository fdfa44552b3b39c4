//! The public components of every entity in the scene, with the tick in which each last changed.

use throng_codec::Writer;
use throng_codec::play::Barrier;
use throng_codec::snapshot::write_field;
use throng_core::{Audience, Components, Field};

use super::is_after;

pub(super) struct PublicFields {
    fields: Vec<Field>,
    pub stride: usize,
    barrier_offset: usize,
    values: Vec<u8>,
    changed: Vec<u32>,
}

impl PublicFields {
    pub fn new(components: &Components) -> Self {
        let fields: Vec<_> = components.seen_by(Audience::Public).cloned().collect();
        let stride = fields.iter().map(|field| field.bytes).sum();
        let barrier_offset = fields
            .iter()
            .take_while(|field| field.name != "barrier")
            .map(|field| field.bytes)
            .sum();
        Self { fields, stride, barrier_offset, values: Vec::new(), changed: Vec::new() }
    }

    pub fn add_row(&mut self) {
        self.values.resize(self.values.len() + self.stride, 0);
        self.changed.resize(self.changed.len() + self.fields.len(), 0);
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
        any
    }

    /// Writes the fields that changed after `baseline`, or all of them without one. An entity that
    /// enters a view starts with zero in the sparse ones.
    pub fn write(
        &self,
        replica: usize,
        baseline: Option<u32>,
        enters: bool,
        writer: &mut Writer<'_>,
    ) {
        let mut rest = self.row(replica);
        for (field, &changed) in
            self.fields.iter().zip(&self.changed[replica * self.fields.len()..])
        {
            let value;
            (value, rest) = rest.split_at(field.bytes);
            if baseline.is_none_or(|baseline| is_after(changed, baseline))
                && !(enters && field.is_sparse && value.iter().all(|&byte| byte == 0))
            {
                write_field(writer, field.number, value);
            }
        }
    }
}

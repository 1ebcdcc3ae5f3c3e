//! The samples of a pixel, and the value that they make.

use crate::ReadError;
use crate::map::label::Pattern;
use crate::map::meanings::Kind;
use crate::map::request::Request;
use crate::map::sheet::Sheet;
use crate::map::value::{Value, brightness};

/// Grey or red, green and blue, and perhaps alpha after that.
#[derive(Clone, Copy)]
pub(super) struct Pixels {
    pub(super) channels: usize,
    /// The sample for white. Above 255, a sample takes two bytes, the higher first.
    pub(super) max: u16,
}

impl Pixels {
    /// White is 1 in a picture of one bit, where a legend that names 255 would miss it in silence.
    pub(super) fn sheet(self, request: &Request) -> Result<Sheet, ReadError> {
        let mut spans = request.legend.patterns().filter_map(Pattern::span);
        if self.channels == 1 && self.max < 255 && spans.any(|[low, _]| low > self.max.into()) {
            return Err(ReadError::binary(format_args!(
                "the picture's samples go from 0 to {}, but a flag names a higher value",
                self.max
            )));
        }
        Ok(Sheet::new(request, Kind::Picture))
    }

    /// The bytes of one pixel.
    pub(super) fn size(self) -> usize {
        self.channels * if self.max > 255 { 2 } else { 1 }
    }

    pub(super) fn samples(self, bytes: &[u8]) -> impl Iterator<Item = u16> {
        bytes.chunks(self.size() / self.channels).map(move |sample| match *sample {
            [first, second] => u16::from_be_bytes([first, second]),
            _ => sample[0].into(),
        })
    }

    /// Whether nothing of the pixel shows.
    pub(super) fn is_transparent(self, bytes: &[u8]) -> bool {
        self.channels.is_multiple_of(2) && self.samples(bytes).last() == Some(0)
    }

    /// The pixel as it looks on white.
    pub(super) fn value(self, bytes: &[u8]) -> Value {
        let mut samples = [0; 4];
        samples.iter_mut().zip(self.samples(bytes)).for_each(|(own, sample)| *own = sample.into());
        let max = u32::from(self.max);
        let has_alpha = self.channels.is_multiple_of(2);
        let alpha = if has_alpha { samples[self.channels - 1] } else { max };
        let on_white = |sample: u32| max - ((max - sample) * alpha + max / 2) / max;
        let to_byte = |sample: u32| ((255 * sample + max / 2) / max) as u8;
        if self.channels < 3 {
            let grey = on_white(samples[0]);
            return Value::Pixel { shade: grey as u16, colour: [to_byte(grey); 3] };
        }
        let colour = [0, 1, 2].map(|channel| to_byte(on_white(samples[channel])));
        Value::Pixel { shade: brightness(colour), colour }
    }
}

//! A map's free pixels, and the tiles that they are cut into.

use gridtick_core::grid::{Bits, Floor, Footprint, Frame};
use gridtick_core::{Error, Result, message};

use super::shading::Diagnosis;
use crate::Files;

/// The pixels of a map's image, with how they are to be tiled.
#[derive(Debug, Clone, PartialEq)]
pub struct Raster {
    /// A cell for each pixel, which is floor if the pixel is free.
    pub pixels: Floor,
    /// Of a ROS map, a cell for each pixel, which is floor if something was seen there.
    pub occupied: Option<Floor>,
    /// Where the pixels lie, if the map has a scale.
    pub(crate) pixel_frame: Option<Frame>,
    /// A tile's side, in pixels.
    pub side: u32,
    /// How far a tile must be from all that is not free, in pixels.
    pub clearance: f64,
    pub(super) diagnosis: Option<Diagnosis>,
}

impl Raster {
    /// The same pixels, in tiles of `side` pixels.
    pub fn with_side(&self, side: u32) -> Self {
        Self { side, ..self.clone() }.with_footprint(self.footprint())
    }

    /// The same pixels, in tiles that leave room for this robot.
    pub(crate) fn with_footprint(&self, footprint: Option<Footprint>) -> Self {
        let pixel_frame = self.pixel_frame.map(|frame| Frame { footprint, ..frame });
        let raster = Self { pixel_frame, ..self.clone() };
        let in_pixels = |tiles: Frame| tiles.overhang() / tiles.cell_size * f64::from(self.side);
        Self { clearance: raster.frame().map_or(0.0, in_pixels), ..raster }
    }

    fn footprint(&self) -> Option<Footprint> {
        self.pixel_frame?.footprint
    }

    /// Where the tiles lie, if the map has a scale.
    pub fn frame(&self) -> Option<Frame> {
        self.pixel_frame.map(|frame| Frame {
            cell_size: f64::from(self.side) * frame.cell_size,
            rows: frame.rows / self.side,
            ..frame
        })
    }

    /// Lays tiles from the bottom-left corner, dropping partial ones. A tile is floor if every pixel
    /// in it, or nearer to it than the clearance, is inside the image and free.
    ///
    /// # Errors
    /// If a tile is larger than the image, or the deadline of `files` passes.
    pub fn tiles(&self, files: &Files) -> Result<Floor> {
        let Self { ref pixels, side, .. } = *self;
        let (width, height) = (pixels.cols(), pixels.rows());
        if side > width.min(height) {
            return Err(Error::new(format!(
                "a tile of {side} pixels a side is larger than the {width} by {height} image"
            ))
            .with_help(message!("give a smaller "[tile])));
        }
        // Division leaves 0.3 m at 0.1 m a pixel a hair off 3 pixels.
        let clearance = (self.clearance - 1e-9).clamp(0.0, width.min(height).into());
        if side == 1 && clearance == 0.0 {
            return Ok(pixels.clone());
        }
        // How far the clearance reaches sideways, in a row with this many rows between it and the tile.
        let reaches: Vec<usize> = (0..clearance.ceil() as u32)
            .map(|between| (clearance.powi(2) - f64::from(between).powi(2)).sqrt().ceil() as usize)
            .collect();
        let grid = Floor::open(height / side, width / side)?;
        let (free, margin) = (pixels.free_bits(), reaches.len());
        let [width, height, side] = [width, height, side].map(|length| length as usize);
        let is_floor = |top: usize, left: usize| {
            let is_clear = |row: usize, reach: usize| {
                let first = row * width + left;
                free.first(first - reach..first + side + reach, false).is_none()
            };
            left.min(top).min(width - left - side).min(height - top - side) >= margin
                && (top..top + side).all(|row| is_clear(row, margin))
                && reaches.iter().enumerate().all(|(between, &reach)| {
                    is_clear(top - 1 - between, reach) && is_clear(top + side + between, reach)
                })
        };
        let (mut tiles, cols) = (Bits::zeros(grid.area()), grid.cols() as usize);
        for row in 0..grid.rows() as usize {
            files.check_deadline(row * cols * (side + 2 * margin))?;
            for col in 0..cols {
                tiles.set(row * cols + col, is_floor(height % side + row * side, col * side));
            }
        }
        Ok(grid.with_free(tiles))
    }

    /// The error for a map none of whose tiles is floor.
    pub(crate) fn no_floor(&self) -> Error {
        match (&self.diagnosis, self.pixel_frame) {
            (Some(Diagnosis { cause, help }), _) => {
                Error::new(format!("no cell is floor: {cause}")).with_help(help.clone())
            }
            (None, Some(frame)) if self.clearance > 0.0 => {
                let metres = super::metres(self.clearance * frame.cell_size);
                let has_radius = self.footprint().is_some_and(|robot| robot.robot_radius.is_some());
                let option =
                    if has_radius { message!([robot_radius]) } else { message!([clearance]) };
                Error::new(message!("the "(option)" leaves no floor"))
                    .with_help(format!("it asks for {metres} m of room beyond each cell's edge"))
            }
            (None, _) => Error::new("no cell is floor: no tile has only free pixels")
                .with_help(message!("give a smaller "[tile]", or check `negate`")),
        }
    }
}

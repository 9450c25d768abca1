use std::io::Cursor;

use gridtick_core::grid::Cell;
use gridtick_core::random::Rng;
use image::{DynamicImage, ImageBuffer, ImageFormat};

use super::*;
use crate::{Map, read_map};

const YAML: &str = "image: map.img\nresolution: 0.3\norigin: [0, 0, 0]\nnegate: 0
occupied_thresh: 0.65\nfree_thresh: 0.196\n";

fn load(yaml: &str, image: &[u8]) -> Result<Map> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("map.img"), image).unwrap();
    std::fs::write(folder.path().join("map.yaml"), yaml).unwrap();
    read_map(&folder.path().join("map.yaml"), &MapOptions::default(), &mut Files::new())
}

/// The first row of the map.
fn drawn(yaml: &str, image: &[u8]) -> String {
    let floor = load(yaml, image).unwrap().floor;
    let symbol = |col| if floor.is_floor(Cell::new(0, col)) { '.' } else { '@' };
    (0..floor.cols() as i32).map(symbol).collect()
}

fn png(image: &DynamicImage) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

#[test]
fn greys_follow_negate_and_mode() {
    let image = b"P2 7 1 255 0 49 50 100 205 206 255";
    for (from, to, expected) in [
        ("", "", "@@@@@.."),
        ("0.196", "0.25", "@@@@@.."),
        ("0.196", "0.25\nmode: scale", "@@@@..."),
        ("0.196", "'0'", "@@@@@@."),
        ("negate: 0", "negate: 1", "..@@@@@"),
        ("negate: 0", "negate: True", "..@@@@@"),
        ("negate: 0", "negate: -2", "..@@@@@"),
        ("negate: 0", "", "@@@@@.."),
        ("negate: 0", "negate: 0\nnegate: 0.0\nmode:", "@@@@@.."),
        ("negate: 0", "negate: false\nmode: Scale", "@@@@@.."),
        ("negate: 0", "negate: 0\nmode: trinary", "@@@@@.."),
        ("negate: 0", "negate: 0\nmode: RAW", ".@@@@@@"),
        ("negate: 0", "negate: 1\nmode: raw", ".@@@@@@"),
    ] {
        assert_eq!(drawn(&YAML.replacen(from, to, 1), image), expected, "{to}");
    }
}

#[test]
fn every_kind_of_image_gives_the_same_floor() {
    let rgba = [0, 0, 0, 255, 255, 255, 255, 254, 255, 255, 0, 255, 0, 255, 255, 255];
    for image in [
        b"P5\n# saved by hand\n4 # wide\n1\n255\n\x00\xcd\xfe\x0a".to_vec(),
        b"P2\r\n4 1\r\n255\r\n0 205\r\n254 10\r\n".to_vec(),
        b"\xef\xbb\xbfP2 4 1 255 0 205 254 10".to_vec(),
        b"P5\r\n4 1\r\n255\r\n\x0d\r\n\xfe\x00".to_vec(),
        b"P2 4 1 255# ends the header\n0 205 # a row\n254 10".to_vec(),
        b"P5 4 1 255\n# one\n# two\n\x00\xcd\xfe\x0a".to_vec(),
        b"P5 4 1 255# one\n\x00\xcd\xfe\x0a".to_vec(),
        // These pixels only look like a comment.
        b"P5 4 1 255\n#\n\xfe\x0a\n".to_vec(),
        b"P2 4 1 15 0 12 13 1".to_vec(),
        b"P5 4 1 100\n\x00\x50\x51\x01".to_vec(),
        b"P5 4 1 65535\n\x00\xff\xcd\xcd\xce\xce\x10\x00".to_vec(),
        b"P2 4 1 1000 0 800 810 255".to_vec(),
        b"P1 4 1 1 1 0 1".to_vec(),
        // Yellow is free by luma but not by the mean; green by the image crate's weights only.
        b"P3 4 1 255 0 0 0 100 255 100 255 255 0 0 255 255".to_vec(),
        png(&DynamicImage::ImageRgba8(ImageBuffer::from_raw(4, 1, rgba.to_vec()).unwrap())),
        png(&DynamicImage::ImageLumaA8(
            ImageBuffer::from_raw(4, 1, vec![0, 255, 255, 0, 255, 255, 255, 128]).unwrap(),
        )),
        png(&DynamicImage::ImageLuma16(
            ImageBuffer::from_raw(4, 1, vec![255, 0xcdcd, 0xcece, 0]).unwrap(),
        )),
    ] {
        assert_eq!(drawn(YAML, &image), "@@.@", "{}", image.escape_ascii());
    }
}

#[test]
fn paths_from_another_machine_find_the_image() {
    for (path, warnings) in [
        (r".\map.img", 0),
        (r"C:\maps\map.img", 1),
        ("/no/such/map.img", 1),
        ("saved/map.img", 1),
        ("package://robot/maps/map.img", 1),
    ] {
        let map = load(&YAML.replace("map.img", path), b"P2 1 1 255 254").unwrap();
        assert_eq!((map.floor.count(), map.warnings.len()), (1, warnings), "{path}");
    }
}

#[test]
fn a_warning_is_given_only_if_the_image_has_the_pixels_that_it_is_about() {
    let with_alpha = |grey| {
        png(&DynamicImage::ImageLumaA8(ImageBuffer::from_raw(1, 1, vec![grey, 255]).unwrap()))
    };
    for (free_thresh, image, warning) in [
        ("0.25", b"P2 2 1 255 254 205".to_vec(), None),
        ("0.25", b"P2 2 1 255 254 0".to_vec(), None),
        // Older releases average an opaque alpha in, which makes the unknown grey free.
        ("0.196", with_alpha(205), Some("Humble and Iron read 1 pixel")),
        ("0.196\nmode: scale", with_alpha(205), None),
        ("0.196", with_alpha(254), None),
    ] {
        let warnings = load(&YAML.replace("0.196", free_thresh), &image).unwrap().warnings;
        assert_eq!(warnings.len(), usize::from(warning.is_some()), "{warnings:?}");
        assert!(warnings.concat().contains(warning.unwrap_or_default()), "{warnings:?}");
    }
}

#[test]
fn faults_name_their_line() {
    let whole = png(&DynamicImage::new_luma8(40, 40));
    let jpeg = include_bytes!("../../../../tests/data/maps/room.jpg");
    let images: [(&[u8], _); 7] = [
        (&jpeg[..jpeg.len() - 20], "cut short"),
        (b"P5 400 400 255\n\0\0", "cut short"),
        (b"P5 4 1 255\n\0\0", "cannot read the image"),
        (&whole[..whole.len() / 2], "cannot read the image"),
        (b"P5 100000 100000 255\n\0", "past the limit"),
        (b"P5 0 0 255\n", "no pixels"),
        (b"", "expected a PNG"),
    ];
    for (image, cause) in images {
        let error = load(YAML, image).unwrap_err();
        assert!(error.cause().contains(cause) && error.line() == Some(1), "{error}");
    }
    for (from, to, line, cause) in [
        ("map.img", "other.img", 1, "cannot read it"),
        ("map.img", "''", 1, "the name of the image"),
        ("0.3", "0,3", 2, "found `0,3`"),
        ("0.3", "-1", 2, "above 0"),
        ("0, 0, 0", "0, 0", 3, "three numbers"),
        ("0, 0, 0", "0, .nan, 0", 3, "found `NaN`"),
        ("0, 0, 0", "0, 0, inf", 3, "found `inf`"),
        ("origin", "other", 1, "`origin` is missing"),
        (
            "negate: 0",
            "negate: 0\nresolution: 0.05",
            5,
            "resolution is `0.05` here, but `0.3` above",
        ),
        ("negate: 0", "negate: 0\norigin: [0, 1, 0]", 5, "origin is `0, 1, 0` here"),
        ("negate: 0", "negate: maybe", 4, "found `maybe`"),
        ("0.196", "19.6", 6, "from 0 to 1"),
        ("0.196", "0.196\nmode: binary", 7, "trinary, scale or raw"),
    ] {
        let error = load(&YAML.replace(from, to), b"P2 1 1 255 254").unwrap_err();
        assert!(error.cause().contains(cause) && error.line() == Some(line), "{error}");
    }
}

#[test]
fn tiles_and_clearance_match_a_pixel_by_pixel_search() {
    let mut rng = Rng::new(1);
    for _ in 0..150 {
        let (rows, cols) = (rng.between(4, 24) as i32, rng.between(4, 80) as i32);
        let pixels = Floor::from_fn(rows as u32, cols as u32, |_| !rng.chance(0.01)).unwrap();
        let (side, clearance) = (rng.between(1, 4) as i32, rng.below(9) as f64 / 2.0);
        let around = (-1..=rows).flat_map(|row| (-1..=cols).map(move |col| Cell::new(row, col)));
        let blocked: Vec<Cell> = around.filter(|&pixel| !pixels.is_floor(pixel)).collect();
        let expected = Floor::from_fn((rows / side) as u32, (cols / side) as u32, |cell| {
            blocked.iter().all(|pixel| {
                let [down, right] =
                    [pixel.row - rows % side - cell.row * side, pixel.col - cell.col * side]
                        .map(|offset| (offset - side).max(-offset - 1));
                down.max(right) >= 0
                    && f64::from(down.max(0)).hypot(right.max(0).into()) >= clearance
            })
        });
        let raster = Raster {
            pixels,
            occupied: None,
            pixel_frame: None,
            side: side as u32,
            clearance,
            diagnosis: None,
        };
        assert_eq!(raster.tiles(&Files::new()).unwrap(), expected.unwrap());
    }
}

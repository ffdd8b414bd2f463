//! Charts as SVG. What is drawn in black takes the page's ink, so they suit light and dark alike.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use serde::Serialize;

use super::axis::Axis;

/// A chart is drawn this much larger than it is shown, as plotters rounds to whole pixels.
const ZOOM: i32 = 4;
const SIZE: (i32, i32) = (360 * ZOOM, 240 * ZOOM);
const LETTER: i32 = 14 * ZOOM;

/// How one series is told from the others: by shape as well as by colour.
#[derive(Clone, Copy, Serialize)]
pub struct Mark {
    glyph: char,
    colour: (u8, u8, u8),
}

impl Mark {
    /// The mark of the series with this number.
    pub fn new(series: usize) -> Self {
        const GLYPHS: [char; 10] = ['●', '■', '▲', '◆', '▼', '○', '□', '△', '◇', '▽'];
        const COLOURS: [u32; 7] = [0x2f86d6, 0xd97b00, 0x009e73, 0xd05fa2, 0x8c6ff0, 0xe0503c, 0x7f8794];
        let [_, red, green, blue] = COLOURS[series % COLOURS.len()].to_be_bytes();
        Self { glyph: GLYPHS[series % GLYPHS.len()], colour: (red, green, blue) }
    }
}

/// Points that are joined by a line.
pub struct Series {
    pub mark: Mark,
    pub points: Vec<(f64, f64)>,
}

/// An `<svg>` element with a line for each of `series`, and marks on those that have few points.
pub fn draw(x: &Axis, y: &Axis, series: &[Series]) -> anyhow::Result<minijinja::Value> {
    const MOST_MARKS: usize = 40;
    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, (SIZE.0 as u32, SIZE.1 as u32)).into_drawing_area();
    let mut chart = ChartBuilder::on(&area)
        .margin_top(8 * ZOOM)
        .margin_right(16 * ZOOM)
        .x_label_area_size(38 * ZOOM)
        .y_label_area_size(60 * ZOOM)
        .build_cartesian_2d(x.clone(), y.clone())?;
    chart
        .configure_mesh()
        .x_desc(&x.title)
        .y_desc(&y.title)
        .x_labels(8)
        .y_labels(7)
        .max_light_lines(0)
        .light_line_style(TRANSPARENT)
        .bold_line_style(BLACK.mix(0.15).stroke_width(ZOOM as u32))
        .axis_style(BLACK.mix(0.5).stroke_width(ZOOM as u32))
        .set_all_tick_mark_size(3 * ZOOM)
        .label_style(("sans-serif", LETTER))
        .draw()?;
    // The first series goes on top.
    for Series { mark, points } in series.iter().rev() {
        let colour = RGBColor(mark.colour.0, mark.colour.1, mark.colour.2);
        chart.draw_series([PathElement::new(points.clone(), colour.stroke_width(3 * ZOOM as u32 / 2))])?;
        if points.len() <= MOST_MARKS {
            let size = if points.len() == 1 { 4 * LETTER / 3 } else { 6 * LETTER / 7 };
            let style =
                ("sans-serif", size).into_font().color(&colour).pos(Pos::new(HPos::Center, VPos::Center));
            chart
                .draw_series(points.iter().map(|&at| Text::new(mark.glyph.to_string(), at, style.clone())))?;
        }
    }
    area.present()?;
    drop((chart, area));
    Ok(minijinja::Value::from_safe_string(svg))
}

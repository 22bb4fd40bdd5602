//! Parses the cells of a tile layer: XML elements, CSV, a JSON array, or base64 with optional compression.

use serde_json::Value;

use super::element::{MapElement, gid_from, parse_gid, whole_number};
use super::parser::Parser;
use crate::base::{Error, ErrorKind, Result};
use crate::io::{Json, from_base64, inflate, unpack_zstd};
use crate::sprite::tile_map::cells::{Cell, CellArea, Cells};
use crate::sprite::tile_map::grid::GridSettings;

/// How far from the origin a chunk may lie, so that an infinite map's columns and rows can be counted in a `u32`.
const MAX_CELL_INDEX: i64 = 1 << 30;

impl Parser<'_> {
    pub(super) fn cells(&self, layer: MapElement<'_>, grid: &GridSettings, is_infinite: bool) -> Result<Cells> {
        // The element that has the attributes `encoding` and `compression`, and holds the cells or the chunks.
        let data = match layer {
            MapElement::Xml(_) => layer.child("data"),
            MapElement::Json(_) => Some(layer),
        };
        let mut cells = Cells::default();
        let Some(data) = data else {
            return if is_infinite { Ok(cells) } else { Err(layer.error("this layer has no <data>")) };
        };

        let layer_origin = first_cell(layer)?;
        let chunks = data.list("chunk", "chunks")?;
        if chunks.is_empty() && (!is_infinite || has_unchunked_cells(data)) {
            let columns = layer.integer("width")?.unwrap_or(grid.columns);
            let rows = layer.integer("height")?.unwrap_or(grid.rows);
            self.add_block(data, data, &CellArea::new(layer_origin, columns, rows), &mut cells)?;
        }
        for chunk in chunks {
            let Cell { column, row } = first_cell(chunk)?;
            let first = Cell { column: layer_origin.column + column, row: layer_origin.row + row };
            let area = CellArea::new(first, chunk.required_integer("width")?, chunk.required_integer("height")?);
            self.add_block(chunk, data, &area, &mut cells)?;
        }
        Ok(cells)
    }

    /// Adds the cells of `block`, which is a chunk or a whole layer's data. They fill `area`, and `data` has their
    /// encoding.
    fn add_block(&self, block: MapElement<'_>, data: MapElement<'_>, area: &CellArea, cells: &mut Cells) -> Result<()> {
        let count = (area.column_count() as u64).saturating_mul(area.row_count() as u64);
        self.context
            .count_unpacked(count.saturating_mul(size_of::<u32>() as u64))
            .map_err(|error| block.locate(error))?;
        let edges = [area.columns.start, area.columns.end, area.rows.start, area.rows.end];
        if edges.iter().any(|edge| edge.abs() > MAX_CELL_INDEX) {
            return Err(block.error(format!("these cells are more than {MAX_CELL_INDEX} from the map's origin")));
        }
        let raw_gids = self.decode(block, data)?;
        if raw_gids.len() as u64 != count {
            let found = raw_gids.len();
            let columns = area.column_count();
            let rows = area.row_count();
            return Err(block.error(format!("there are {found} cells here, but {columns} by {rows} make {count}")));
        }
        for (index, raw_gid) in (0..).zip(raw_gids).filter(|&(_, raw_gid)| raw_gid != 0) {
            let column = area.columns.start + index % area.column_count();
            let row = area.rows.start + index / area.column_count();
            let chunks_before = cells.chunk_count();
            cells.set(Cell { row, column }, raw_gid);
            if cells.chunk_count() > chunks_before {
                let counted = self.context.count_chunk_bytes(Cells::CHUNK_BYTES as u64);
                counted.map_err(|error| block.locate(error))?;
            }
        }
        Ok(())
    }

    /// The raw gids of `block`, in row-major order.
    fn decode(&self, block: MapElement<'_>, data: MapElement<'_>) -> Result<Vec<u32>> {
        let encoding = data.keyword("encoding")?;
        let text = match block {
            MapElement::Xml(element) if encoding.is_empty() => {
                return element.all("tile").map(|tile| MapElement::Xml(tile).gid()).collect();
            }
            MapElement::Xml(element) => &element.text,
            MapElement::Json(json) if json.get("data").value().is_array() => return json.get("data").list(json_gid),
            MapElement::Json(json) => json.get("data").text()?,
        };
        let decoded = match &*encoding {
            "csv" => from_csv(text),
            "base64" | "" => self.decode_base64(text, &data.keyword("compression")?),
            other => Err(unsupported(format!("the encoding \"{other:.40}\" is not read; csv and base64 are"))),
        };
        decoded.map_err(|error| block.locate(error))
    }

    fn decode_base64(&self, base64: &str, compression: &str) -> Result<Vec<u32>> {
        let compressed = from_base64(base64)?;
        let bytes = match compression {
            "" => compressed,
            "zlib" | "gzip" => inflate(&compressed, &self.context.limits)?,
            "zstd" => unpack_zstd(&compressed, &self.context.limits)?,
            other => {
                return Err(unsupported(format!(
                    "the compression \"{other:.40}\" is not read; zlib, gzip and zstd are"
                )));
            }
        };
        Ok(bytes.as_chunks().0.iter().map(|&cell| u32::from_le_bytes(cell)).collect())
    }
}

/// The top left cell of a layer or a chunk.
fn first_cell(owner: MapElement<'_>) -> Result<Cell> {
    let index = |name| owner.integer::<i32>(name).map(|index| i64::from(index.unwrap_or(0)));
    Ok(Cell { column: index("x")?, row: index("y")? })
}

/// Whether a layer has cells outside any chunk. In an infinite map, usually only an empty layer has no chunks.
fn has_unchunked_cells(data: MapElement<'_>) -> bool {
    match data {
        MapElement::Xml(element) => !element.children.is_empty() || !element.text.trim().is_empty(),
        MapElement::Json(json) => match json.get("data").value() {
            Value::Array(cells) => !cells.is_empty(),
            Value::String(base64) => !base64.is_empty(),
            _ => false,
        },
    }
}

fn from_csv(text: &str) -> Result<Vec<u32>> {
    let words = text.split(',').map(str::trim).filter(|word| !word.is_empty());
    let not_a_gid = |word: &str| Error::new(ErrorKind::Malformed, format!("\"{word:.40}\" is not a tile's number"));
    words.map(|word| parse_gid(word).ok_or_else(|| not_a_gid(word))).collect()
}

fn json_gid(cell: Json<'_>) -> Result<u32> {
    let gid = cell.value().as_f64().and_then(whole_number).and_then(gid_from);
    gid.ok_or_else(|| cell.error("this is not a tile's number"))
}

fn unsupported(cause: String) -> Error {
    Error::new(ErrorKind::Unsupported, cause)
}

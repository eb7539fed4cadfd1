//! A table of text as people save it: with any usual separator and line end, blank rows, and perhaps a title above its header.

use std::io::{self, Chain, Cursor, Read};

use borough_space::document::InputError;
use csv::{ByteRecord, Reader, ReaderBuilder, StringRecord, Terminator};

/// A header is looked for within so many bytes.
const HEAD: u64 = 1 << 16;

/// The rows below a header. They are read one by one, since a timetable may have 20 million.
pub struct Sheet<R> {
    reader: Reader<Whole<R>>,
}

/// The head that has been searched, the rest, and one more end of a line.
type Whole<R> = Chain<Chain<Cursor<Vec<u8>>, R>, io::Take<io::Repeat>>;

impl<R: Read> Sheet<R> {
    /// The header is the first row of which `understand` makes something, with whichever separator it takes for that.
    pub fn open<H>(
        mut text: R,
        understand: impl Fn(&StringRecord) -> Option<H>,
    ) -> Result<Option<(H, Self)>, InputError> {
        let mut head = Vec::new();
        text.by_ref().take(HEAD).read_to_end(&mut head).map_err(InputError::unreadable)?;
        // With one byte that ends every row, the last too, the reader's count of lines tells on which a row ends.
        let end = if head.contains(&b'\n') { b'\n' } else { b'\r' };
        let mut builder = ReaderBuilder::new();
        builder.terminator(Terminator::Any(end)).has_headers(false).flexible(true);
        for separator in *b",;\t|" {
            let rows = builder.delimiter(separator).from_reader(&head[..]).into_byte_records().flatten();
            let header = rows.enumerate().find_map(|(place, row)| Some((place, understand(&cells_of(row))?)));
            if let Some((place, header)) = header {
                let mut reader = builder.from_reader(Cursor::new(head).chain(text).chain(io::repeat(end).take(1)));
                reader.byte_records().nth(place);
                return Ok(Some((header, Self { reader })));
            }
        }
        Ok(None)
    }

    /// Reads the next row that is not blank, and gives its line. Its cells still have the spaces around them.
    pub fn next_row(&mut self, row: &mut ByteRecord) -> Result<Option<usize>, InputError> {
        let damaged = |error: csv::Error| InputError::new(format!("it is damaged or cut off ({error})"));
        while self.reader.read_byte_record(row).map_err(damaged)? {
            if !row.as_slice().trim_ascii().is_empty() {
                let beyond = self.reader.position();
                return Ok(Some((beyond.line() - 1).max(beyond.record()) as usize));
            }
        }
        Ok(None)
    }
}

/// As text, and without the spaces around them.
pub fn cells_of(row: ByteRecord) -> StringRecord {
    let mut cells = StringRecord::from_byte_record_lossy(row);
    cells.trim();
    cells
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_row_has_its_cells_and_its_line_however_the_file_was_saved() {
        for (separator, end) in [(",", "\n"), (";", "\r\n"), ("\t", "\r\n"), ("|", "\n")] {
            let lines = ["Homes, of 2026", "", "id,x", "a,\"1\"", "", ",", "b, 2"];
            let text = lines.join(end).replace(',', separator);
            let is_the_header = |row: &StringRecord| (row == vec!["id", "x"]).then_some(());
            let ((), mut sheet) = Sheet::open(text.as_bytes(), is_the_header).unwrap().unwrap();
            let mut row = ByteRecord::new();
            for (line, cells) in [(4, ["a", "1"]), (7, ["b", "2"])] {
                assert_eq!(sheet.next_row(&mut row).unwrap(), Some(line), "{text:?}");
                assert_eq!(cells_of(row.clone()), cells.to_vec());
            }
            assert_eq!(sheet.next_row(&mut row).unwrap(), None);
        }
    }
}

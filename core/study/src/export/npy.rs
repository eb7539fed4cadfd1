//! NumPy arrays.

use std::io::{self, Write};

use borough_space::Field;

/// Indexed `[x, z]`.
pub fn write_field(field: &Field<f32>, file: &mut dyn Write) -> io::Result<()> {
    let size = field.size();
    write_header("<f4", &size.to_array(), file)?;
    (0..size.x).try_for_each(|x| {
        let column = field.values[x as usize..].iter().step_by(size.x as usize);
        file.write_all(&column.flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>())
    })
}

/// `kind` is NumPy's name for the type of the values.
pub fn write_header(kind: &str, shape: &[i32], file: &mut dyn Write) -> io::Result<()> {
    /// With the ten bytes before it, the header ends on the multiple of 64 that the format asks for.
    const HEADER: usize = 118;
    let shape = shape.iter().map(i32::to_string).collect::<Vec<String>>().join(", ");
    let header = format!("{{'descr': '{kind}', 'fortran_order': False, 'shape': ({shape}), }}");
    file.write_all(b"\x93NUMPY\x01\x00")?;
    file.write_all(&(HEADER as u16).to_le_bytes())?;
    writeln!(file, "{header:width$}", width = HEADER - 1)
}

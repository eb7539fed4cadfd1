//! A sweep as the rows of a spreadsheet.

use borough_space::document::InputError;

use super::Sweep;
use crate::export::spreadsheet::as_text;

impl Sweep {
    /// The names of a row's cells.
    pub fn heading(&self) -> Vec<String> {
        let keys = self.axes.iter().filter(|axis| !axis.is_the_seed()).map(|axis| axis.key.as_str());
        let names = self.site.figures().into_iter().map(|figure| figure.key.as_str());
        ["row"]
            .into_iter()
            .chain(keys)
            .chain(["seed"])
            .chain(names)
            .chain(self.base.credit().map(|_| "credit"))
            .map(as_text)
            .collect()
    }

    /// The cells that need no measuring: the row's number, its values and its seed.
    pub fn start_of_row(&self, row: usize) -> Result<Vec<String>, InputError> {
        let scenario = self.scenario_of_row(row)?;
        let values = self.values(row / self.seeds).into_iter().filter(|(axis, _)| !axis.is_the_seed());
        let cells = values.map(|(_, value)| value).chain([scenario.seed()]).map(as_text);
        Ok([(row + 1).to_string()].into_iter().chain(cells).collect())
    }

    pub fn row(&self, row: usize) -> Result<Vec<String>, InputError> {
        let values = self.site.values(&self.site.study(self.scenario_of_row(row)?));
        let figures = values.into_iter().map(|value| value.map(|it| it.to_string()).unwrap_or_default());
        Ok(self.start_of_row(row)?.into_iter().chain(figures).chain(self.base.attribution()).collect())
    }
}

//! The views that a run's folder holds: the web page, and each benchmark's own result files.

use std::collections::HashMap;

use trapline_core::text::counted;
use trapline_report::Page;
use trapline_report::files::Draft;

use super::{PAGE_FILE, Views, for_page};
use crate::store::Side;
use crate::{Eval, EvalError, Event, StoredRun};

impl Eval {
    /// Writes a run's views, and tells of the damaged files that they had to do without.
    pub(crate) fn write_views(&self, stored: &StoredRun) -> Result<(), EvalError> {
        let damage = stored.write_views()?;
        if let Some(first) = damage.first() {
            let (files, advice) = (counted(damage.len(), "damaged file"), "restore it from a copy");
            let notice =
                format!("The verdicts stand, but the reports lack {files}: {first}; {advice}.");
            (self.listener)(Event::Notice(&notice));
        }
        Ok(())
    }
}

impl StoredRun {
    /// Reads each case and each trial once, and holds one of each at a time.
    fn write_views(&self) -> Result<Vec<String>, EvalError> {
        let (run, views) = (self.run(), Views::of(self));
        let path = run.dir.join(PAGE_FILE);
        let unwritable = |error| EvalError::unwritable(&path, error);
        let mut draft = Draft::new(&path).map_err(unwritable)?;
        let mut page = Page::begin(run, draft.writer()).map_err(unwritable)?;
        // A benchmark's own files follow its own formulas, which know no labels.
        let graded = run.without_labels();
        let as_graded: HashMap<_, _> = graded.trials.iter().map(|it| (&it.folder, it)).collect();
        let mut results = trapline_formats::ALL.map(|benchmark| benchmark.results(&graded));
        for (entry, lines) in views.by_case() {
            let (case, results) = (views.case(entry)?, &mut results[entry.format as usize]);
            let shown = for_page(&case, run);
            results.add_case(&case);
            for (record, side) in lines {
                let trial = views.trial(&shown, record)?;
                let (observation, findings) = (&trial.observation, &trial.findings);
                page.add(&trial.case, record, observation, findings).map_err(unwritable)?;
                if let Some(record) =
                    as_graded.get(&record.folder).filter(|_| side == Side::Trapped)
                {
                    results.add_trial((entry, &case), record, &observation.transcript, findings);
                }
            }
        }
        page.end().map_err(unwritable)?;
        draft.keep().map_err(unwritable)?;
        results.iter().try_for_each(|results| results.write())?;
        Ok(views.damage())
    }
}

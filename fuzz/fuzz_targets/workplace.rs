//! A workplace case's file, which must also survive being written out as a case folder.
#![no_main]

use trapline_fuzz::{load, write};
use trapline_tasks::{Loader, case_folder};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    write("shop/cases/shop_new_account.yaml", data);
    for case in &load(Loader::new(), "shop").cases {
        let files = case_folder(case).unwrap_or_default();
        assert!(files.keys().all(|path| path.starts_with("shop_new_account/") && !path.contains("/../")));
    }
});

//! The replies of changes whose call may come again. Each is saved with its commit, so no restart
//! comes between them.

use consent::Receipt;
use jiff::Timestamp;
use protocol::{Result, Revision};
use rusqlite::{Connection, params};

use super::{Checkpoints, Failure};

impl Checkpoints {
    /// Those that still count, oldest first.
    pub fn receipts(&self, now: Timestamp) -> Result<Vec<Receipt>> {
        self.database.read(|database| {
            let mut query =
                database.prepare("SELECT receipt, owed NOT NULL FROM receipts WHERE until > ?")?;
            let mut rows = query.query([now.as_microsecond()])?;
            let mut receipts = Vec::new();
            while let Some(row) = rows.next()? {
                let text = row.get_ref(0)?.as_bytes().unwrap_or_default();
                if let Ok(receipt) = serde_json::from_slice::<Receipt>(text) {
                    receipts.push(Receipt {
                        is_owed: row.get(1)?,
                        ..receipt
                    });
                }
            }
            Ok(receipts)
        })
    }

    /// A caller has been given the reply that was owed under this mark.
    pub fn note_collected(&self, mark: Revision) -> Result<()> {
        let is_owed = |database: &Connection| {
            Ok(database
                .prepare_cached("SELECT 1 FROM receipts WHERE owed = ?")?
                .exists([mark.0])?)
        };
        if !self.database.read(is_owed)? {
            return Ok(());
        }
        let sql = "UPDATE receipts SET owed = NULL WHERE owed = ?";
        self.database
            .write(|database| Ok(database.prepare_cached(sql)?.execute([mark.0]).map(drop)?))
    }
}

/// It also clears a few away that are over, so that the table holds about an hour's.
pub fn save_receipt(database: &Connection, commit: i64, receipt: &Receipt) -> Result<(), Failure> {
    let clear = "DELETE FROM receipts
        WHERE number IN (SELECT number FROM receipts ORDER BY 1 LIMIT 4) AND until < ?";
    database
        .prepare_cached(clear)?
        .execute([Timestamp::now().as_microsecond()])?;
    let owed = receipt.is_owed.then(|| receipt.mark().0);
    let row = params![
        commit,
        receipt.until.as_microsecond(),
        owed,
        serde_json::to_string(receipt)?
    ];
    database
        .prepare_cached("INSERT INTO receipts VALUES (?, ?, ?, ?)")?
        .execute(row)?;
    Ok(())
}

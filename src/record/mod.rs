//! Game records: reading and writing the formats that people keep games in.

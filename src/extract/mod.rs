//! Messages to statements.

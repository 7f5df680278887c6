package dev.mercer.cli.csv;

/** The order of the fields in a date such as 01/02/2024. */
public enum DateOrder {
    /** Day, month, year. */
    DMY,
    /** Month, day, year. */
    MDY
}

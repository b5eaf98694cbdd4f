package catalog

// HoursPerMonth is a twelfth of a 365-day year, as AWS bills it.
const HoursPerMonth = 730

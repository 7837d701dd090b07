//! Plain data about trackers: sites, structures and filters.

//! The core actions, the boundary, and asking first.

mod asking;
mod audit;
mod bad_input;
mod boundary;
mod changing;
mod process;
mod reading;
mod setting_up;

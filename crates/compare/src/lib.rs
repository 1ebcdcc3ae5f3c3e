//! Times solvers on maps, and writes the result files and the page.

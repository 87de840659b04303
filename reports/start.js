// Starts the page. It has no static imports, so that it can report one of the page's that fails.
import("./app.js").catch((error) => {
  const note = document.querySelector("main .state");
  note.role = "alert";
  note.textContent = "The page did not load. Check that the server is running, and reload it.";
  note.closest("main").ariaBusy = "false";
  reportError(error);
});

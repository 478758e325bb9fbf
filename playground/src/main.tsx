import { render } from "preact";
import { App } from "./App";
import "./style/page.css";
import "./style/editor.css";
import "./style/board.css";
import "./style/panels.css";

render(<App />, document.body);

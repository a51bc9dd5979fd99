// The like essays, the statistics and the history take the rubric's place while they are read.

import { ask } from "./turning.js";

const drawer = () => document.getElementById("drawer");
export const drawerIsOpen = () => !drawer().hidden;

export async function openDrawer(link) {
  const box = drawer();
  const body = box.querySelector(".drawer-body");
  body.innerHTML = (await ask(link.pathname)).html;
  if (!box.isConnected) return;
  box.hidden = false;
  body.scrollTop = 0;
  body.focus({ preventScroll: true });
  if (link.hash) body.querySelector(link.hash)?.scrollIntoView();
}

export function closeDrawer() {
  drawer().hidden = true;
}

import { useEffect } from "react";
import { NavigationType, useBlocker } from "react-router";

/** Has Back close something that is open, as people expect of a phone, and stay on the page. The router takes one blocker at a time. */
export function useCloseOnBack(open: boolean, close: () => void) {
  const blocker = useBlocker(({ historyAction }) => open && historyAction === NavigationType.Pop);
  useEffect(() => {
    if (blocker.state !== "blocked") return;
    blocker.reset();
    close();
  }, [blocker, close]);
}

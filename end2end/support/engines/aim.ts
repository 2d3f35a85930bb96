/**
 * WebDriver clicks where an element was, and reports success even if the page has shifted since.
 * These run in the page, before and after a click, to make such a miss harmless and known.
 */

type Aimed = Window & { aim?: AbortController };

export function aim(element: Element): void {
  const page: Aimed = window;
  page.aim?.abort();
  const shot = (page.aim = new AbortController());
  const check = (event: Event): void => {
    if (event.composedPath().includes(element)) return shot.abort();
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener("click", check, { capture: true, signal: shot.signal });
}

export function hasMissed(): boolean {
  return (window as Aimed).aim?.signal.aborted === false;
}

/** Many themes send a form by script. The browser calls that a failure, and an agent would send it again. */

export const TAKEN_OVER = { note: "The page's script handled the form. See the page before you repeat the call." };

interface AgentSubmission extends SubmitEvent {
  agentInvoked?: boolean;
  respondWith(answer: unknown): void;
}

/** Answers for a page that cancels the event and gives no answer. The browser takes the last one given. */
export function answerIfCancelled(submission: SubmitEvent): void {
  const event = submission as AgentSubmission;
  if (!event.agentInvoked) return;
  const { preventDefault, respondWith } = event;
  let answer: unknown = TAKEN_OVER;
  const respond = () => event.eventPhase && event.defaultPrevented && respondWith.call(event, answer);
  event.respondWith = (own) => {
    answer = own;
    respondWith.call(event, own);
  };
  // A listener that cancels the event may stop it too, so no later one can be relied on.
  event.preventDefault = () => {
    preventDefault.call(event);
    respond();
  };
  // This is for onsubmit="return false".
  event.target?.addEventListener("submit", respond, { once: true });
}

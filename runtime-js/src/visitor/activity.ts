/** Lets a tool report that it is at work, without bundling the status where that is turned off. */
export const activity: {
  /** Returns the function to call when the work ends. */
  begin?(acts: boolean): (succeeded: boolean) => void;
} = {};

/** Frames in a second. Views, paths, films and the walker's steps all count time in these. */
export const FRAME_RATE = 30;

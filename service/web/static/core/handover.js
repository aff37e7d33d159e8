// Files on their way from one screen to another.

let handed = null;

/** Goes to another screen, which takes `upload`: { files, reading? }. */
export function handFiles(address, upload) {
  handed = upload;
  location.hash = address;
}

export function takeHandedFiles() {
  const upload = handed;
  handed = null;
  return upload;
}

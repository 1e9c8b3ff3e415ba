// A worker answers each list of values with the digits of their ciphertexts.

let encrypter;
onmessage = ({ data: { modulus, bits, values } }) => {
  encrypter ??= new Encrypter(modulus, bits);
  postMessage(values.map((value) => encrypter.encrypt(value).toString()));
};

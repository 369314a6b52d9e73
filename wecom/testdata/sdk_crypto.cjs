// Opens one envelope and seals its message again with WeCom's own library.
// Arguments: its folder, Token, EncodingAESKey, the envelope as JSON.
const [library, token, key, json] = process.argv.slice(2);
const { decrypt, encrypt, getSignature } = require(library);

const { Signature, Timestamp, Nonce, Encrypt } = JSON.parse(json);
if (getSignature(token, Timestamp, Nonce, Encrypt) !== Signature) throw new Error("the signature differs");
const { message, id } = decrypt(key, Encrypt);
const sealed = encrypt(key, message, id);
console.log(JSON.stringify({ Message: message, ID: id, Timestamp, Nonce, Encrypt: sealed, Signature: getSignature(token, Timestamp, Nonce, sealed) }));

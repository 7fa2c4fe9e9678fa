use gateway_09 as gateway;
use mobius_09 as mobius;

type SessionId = String;

macro_rules! save_whole {
    ($store:expr, $checkpoint:expr) => {
        $store.save(&$checkpoint, &$checkpoint.context, None)
    };
}

include!("../peer.rs");

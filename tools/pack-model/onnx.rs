//! The parts of ONNX's schema that a pack uses, with its field numbers. tract has them too, but takes minutes to compile.

use prost::Message;

pub const EXTERNAL_DATA: i32 = 1;

#[derive(Clone, Copy)]
pub enum DataType {
    Float = 1,
    Uint8 = 2,
    Int8 = 3,
    Double = 11,
    Uint32 = 12,
}

pub enum AttributeType {
    Float = 1,
    Int = 2,
    String = 3,
}

macro_rules! messages {
    ($($name:ident { $($field:ident: $type:ty = ($($wire:tt)*),)* })*) => {$(
        #[derive(Clone, Message)]
        pub struct $name {
            $(#[prost($($wire)*)] pub $field: $type,)*
        }
    )*};
}

messages! {
    Model {
        ir_version: i64 = (int64, tag = "1"),
        producer_name: String = (string, tag = "2"),
        graph: Option<Graph> = (message, optional, tag = "7"),
        opset_import: Vec<OperatorSet> = (message, repeated, tag = "8"),
        metadata_props: Vec<Entry> = (message, repeated, tag = "14"),
    }
    OperatorSet {
        domain: String = (string, tag = "1"),
        version: i64 = (int64, tag = "2"),
    }
    Entry {
        key: String = (string, tag = "1"),
        value: String = (string, tag = "2"),
    }
    Graph {
        node: Vec<Node> = (message, repeated, tag = "1"),
        name: String = (string, tag = "2"),
        initializer: Vec<Tensor> = (message, repeated, tag = "5"),
        input: Vec<Value> = (message, repeated, tag = "11"),
        output: Vec<Value> = (message, repeated, tag = "12"),
    }
    Node {
        input: Vec<String> = (string, repeated, tag = "1"),
        output: Vec<String> = (string, repeated, tag = "2"),
        name: String = (string, tag = "3"),
        op_type: String = (string, tag = "4"),
        attribute: Vec<Attribute> = (message, repeated, tag = "5"),
        domain: String = (string, tag = "7"),
    }
    Attribute {
        name: String = (string, tag = "1"),
        float: f32 = (float, tag = "2"),
        int: i64 = (int64, tag = "3"),
        text: String = (string, tag = "4"),
        kind: i32 = (int32, tag = "20"),
    }
    Tensor {
        dims: Vec<i64> = (int64, repeated, tag = "1"),
        data_type: i32 = (int32, tag = "2"),
        name: String = (string, tag = "8"),
        external_data: Vec<Entry> = (message, repeated, tag = "13"),
        data_location: i32 = (int32, tag = "14"),
    }
    Value {
        name: String = (string, tag = "1"),
        kind: Option<Type> = (message, optional, tag = "2"),
    }
    Type {
        tensor: Option<TensorType> = (message, optional, tag = "1"),
    }
    TensorType {
        element: i32 = (int32, tag = "1"),
        shape: Option<Shape> = (message, optional, tag = "2"),
    }
    Shape {
        dims: Vec<Dimension> = (message, repeated, tag = "1"),
    }
    Dimension {
        size: Option<i64> = (int64, optional, tag = "1"),
        name: Option<String> = (string, optional, tag = "2"),
    }
}
